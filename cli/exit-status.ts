/** By verdict. A command that could not get to one has `badInput`. */
export const EXIT_STATUS = { pass: 0, fail: 1, badInput: 2, inconclusive: 3 };
