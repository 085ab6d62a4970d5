/** The entry point of the sandboxed Worker. */
import { createService } from "../ssh/service.ts";
import { Channel, type Port } from "./channel.ts";

new Channel(self as unknown as Port, createService());
