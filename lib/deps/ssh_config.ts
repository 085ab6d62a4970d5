export { parse } from "npm:ssh-config@5.3.1";
