/**
 * The entry point of the sandboxed Worker. It is exported so that packages include it.
 *
 * @module
 */
import { createService } from "./service.ts";
import { trimmingHeap } from "../base/memory.ts";
import { Channel, type Port } from "../base/worker_channel.ts";

new Channel(self as unknown as Port, createService());
trimmingHeap();

// Loading ssh2 is the slowest part of a short call, and need not wait for the first request.
await import("./connect/protocol.ts");
