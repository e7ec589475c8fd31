/** The command could not run. Its message is for the user, and the exit status is 2. */
export class Failure extends Error {
  override name = "Failure";
}
