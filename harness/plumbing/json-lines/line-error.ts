/** What is wrong with one line. The message continues a sentence that names the line. */
export class LineError extends Error {
  constructor(
    message: string,
    /** The line is sound as far as it goes. */
    readonly isCutShort = false,
  ) {
    super(message);
  }
}
