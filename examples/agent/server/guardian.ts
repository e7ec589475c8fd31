const MAX_CONSECUTIVE_DENIALS = 2;

// These are a placeholder for a real review. Patterns do not make a shell safe.
const rules: [pattern: RegExp, reason: string][] = [
  [/\bsudo\b/, "it asks for administrator rights"],
  [/\brm\s+-\w*r/, "it deletes a whole directory"],
];

/** Reviews the commands of one turn before the user is asked about them. */
export class Guardian {
  #denials: string[] = [];

  /** Returns the reason for denying `command`, or `undefined` if it is allowed. */
  review(command: string): string | undefined {
    const reason = rules.find(([pattern]) => pattern.test(command))?.[1];
    this.#denials = reason ? [...this.#denials, reason] : [];
    return reason;
  }

  /** The warning for the user, once there are enough denials to stop the turn. */
  get warning(): string | undefined {
    const count = this.#denials.length;
    if (count <= MAX_CONSECUTIVE_DENIALS) return undefined;
    return `Automatic review denied ${count} commands in a row, the last because ${this.#denials.at(-1)}.`;
  }
}
