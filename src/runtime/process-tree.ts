// Declared here, and Node's modules are not imported, so that this file compiles with or without @types/node.
declare const process: {
  pid: number;
  platform: string;
  kill(pid: number, signal: string): unknown;
  getBuiltinModule(name: "node:fs"): {
    readdirSync(path: string): string[];
    readFileSync(path: string, encoding: "latin1"): string;
  };
  getBuiltinModule(name: "node:child_process"): {
    spawnSync(command: string, args: readonly string[], options: object): { stdout: string | null };
  };
};
declare const setTimeout: (run: () => void, ms: number) => unknown;

interface ProcessInfo {
  pid: number;
  parentPid: number;
  groupId: number;
  /** Distinguishes a process from a later one with the same `pid`. */
  startTime: string;
  hasVariable(name: string): boolean;
}

const pollIntervalMs = 25;

/** Returns a unique name for an environment variable that marks the processes of one `ProcessTree`. */
export const createTreeMarker = (): string =>
  `PROTOCOL_SPAWN_${process.pid}_${Math.random().toString(36).slice(2).toUpperCase()}`;

/**
 * A child process and its descendants, such as a launcher and the server that it starts.
 *
 * A process group of their own would be simpler to signal, but Node creates one only with a new session, which has no
 * terminal: Ctrl-C would not reach the server, and `ssh` could not prompt.
 */
export class ProcessTree {
  private rootPid: number | undefined;
  private readonly marker: string;
  private members = new Map<number, ProcessInfo>();
  private groupId: number | undefined;

  /** The process `rootPid` must have the variable `marker` in its environment, which identifies orphaned descendants. */
  constructor(rootPid: number | undefined, marker: string) {
    this.rootPid = rootPid;
    this.marker = marker;
  }

  /** Call this when the root process has exited, since its `pid` may then be reused. */
  removeRoot(): void {
    this.rootPid = undefined;
  }

  /** Removes the descendants that have left this process's group, as a daemon does in order to outlive its parent. */
  removeDaemons(): void {
    for (const { pid, groupId } of this.members.values()) {
      if (groupId !== this.groupId) this.members.delete(pid);
    }
  }

  /** Reads the process table, and returns the `pid` of each running member. A member stays one if its parent exits. */
  findMembers(): number[] {
    const processes = listProcesses();
    this.groupId = processes.find(({ pid }) => pid === process.pid)?.groupId;
    const members = new Map<number, ProcessInfo>();
    const childrenByPid = new Map<number, ProcessInfo[]>();
    for (const info of processes) {
      if (this.isMember(info)) members.set(info.pid, info);
      const siblings = childrenByPid.get(info.parentPid);
      if (siblings) siblings.push(info);
      else childrenByPid.set(info.parentPid, [info]);
    }
    // `forEach` also visits the entries that are added while it runs.
    members.forEach(({ pid }) => {
      for (const child of childrenByPid.get(pid) ?? []) members.set(child.pid, child);
    });
    this.members = members;
    const pids = [...members.keys()];
    return this.rootPid === undefined || members.has(this.rootPid) ? pids : [this.rootPid, ...pids];
  }

  /** Sends `signal` to every member. Windows has no signals, so there each one terminates the tree. */
  sendSignal(signal: "SIGTERM" | "SIGKILL"): void {
    const signalledPids = new Set<number>();
    let pids = this.findMembers();
    while (pids.length > 0) {
      for (const pid of pids) {
        signalledPids.add(pid);
        signalProcess(pid, signal);
      }
      // A member may have started a process since the table was read. After SIGTERM, that may be part of its cleanup.
      pids = signal === "SIGKILL" ? this.findMembers().filter((pid) => !signalledPids.has(pid)) : [];
    }
  }

  /** Resolves to true when no member is running, or to false after `timeoutMs`. */
  async waitForExit(timeoutMs: number): Promise<boolean> {
    const deadline = Date.now() + timeoutMs;
    while (this.findMembers().length > 0) {
      if (Date.now() >= deadline) return false;
      await new Promise<void>((resolve) => setTimeout(resolve, pollIntervalMs));
    }
    return true;
  }

  /** Waits up to `timeoutMs` for the members to exit, then sends SIGKILL to the rest and waits again. */
  async killAfter(timeoutMs: number): Promise<void> {
    if (await this.waitForExit(timeoutMs)) return;
    this.sendSignal("SIGKILL");
    await this.waitForExit(timeoutMs);
  }

  private isMember(info: ProcessInfo): boolean {
    if (info.pid === this.rootPid || this.members.get(info.pid)?.startTime === info.startTime) return true;
    return info.groupId === this.groupId && info.hasVariable(this.marker);
  }
}

function signalProcess(pid: number, signal: string): void {
  if (process.platform === "win32") {
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true });
    return;
  }
  try {
    process.kill(pid, signal);
  } catch {
    // The process has exited, or belongs to another user.
  }
}

/** Lists the running processes, without zombies. On Windows, `taskkill` finds the descendants instead. */
function listProcesses(): ProcessInfo[] {
  if (process.platform === "win32") return [];
  return process.platform === "linux" ? listProcessesFromProc() : listProcessesFromPs();
}

/** Container images often have no `ps`. */
function listProcessesFromProc(): ProcessInfo[] {
  const { readdirSync, readFileSync } = process.getBuiltinModule("node:fs");
  const readProcFile = (pid: string, name: string) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, "latin1");
    } catch {
      // The process has exited, or belongs to another user.
      return "";
    }
  };
  let names: string[];
  try {
    names = readdirSync("/proc");
  } catch {
    // A sandbox may hide /proc. The root process is still signalled.
    return [];
  }
  return names.flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readProcFile(pid, "stat") : "";
    // The fields follow the command name, which is in parentheses and may contain any character.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parentPid, groupId] = fields;
    const startTime = fields[19];
    if (startTime === undefined || state === "Z") return [];
    const hasVariable = (name: string) => readProcFile(pid, "environ").includes(`${name}=`);
    return { pid: Number(pid), parentPid: Number(parentPid), groupId: Number(groupId), startTime, hasVariable };
  });
}

function listProcessesFromPs(): ProcessInfo[] {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const environmentFlag = process.platform === "darwin" ? "-E" : "-e";
  const columns = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
  const options = { encoding: "latin1", env: { LC_ALL: "C" }, maxBuffer: Infinity };
  const { stdout } = spawnSync("/bin/ps", ["-A", "-ww", environmentFlag, ...columns], options);
  return (stdout ?? "").split("\n").flatMap((line) => {
    const [pid, parentPid, groupId, state, ...startDate] = line.trim().split(/\s+/, 9);
    if (state === undefined || state.startsWith("Z")) return [];
    const startTime = startDate.join(" ");
    const hasVariable = (name: string) => line.includes(`${name}=`);
    return { pid: Number(pid), parentPid: Number(parentPid), groupId: Number(groupId), startTime, hasVariable };
  });
}
