// Loaded before the server: sends it SIGKILL right after the nth write of a turn, to the store or to the client.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const killAfter = Number(process.env.KILL_AFTER_WRITE);
let writes = 0;

function countWrites(owner, name) {
  const write = owner[name].bind(owner);
  owner[name] = (...args) => {
    const result = write(...args);
    const inTurn = writes > 0 || owner === fs;
    if (inTurn && ++writes === killAfter) process.kill(process.pid, "SIGKILL");
    return result;
  };
}

countWrites(fs, "appendFileSync");
countWrites(process.stdout, "write");
syncBuiltinESMExports();
