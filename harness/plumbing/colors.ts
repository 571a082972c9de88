import picocolors from 'picocolors';

/** By itself, picocolors also colours output that goes to a file, on Windows and in CI. */
export const colors = picocolors.createColors(
  picocolors.isColorSupported && Boolean(process.stdout.isTTY || process.env.FORCE_COLOR),
);
