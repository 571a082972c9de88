// Import this before planck, which keeps the functions that it finds in `Math` at import.
// Every engine rounds + - * / and square roots alike, so these give the same bits on all of them.

const TURN = 2 * Math.PI;

/** The Taylor series whose first term has the given power: 1 for the sine, 0 for the cosine. */
function series(angle: number, firstPower: 0 | 1): number {
  const x = angle - Math.round(angle / TURN) * TURN;
  let sum = 1;
  for (let power = firstPower + 28; power > firstPower; power -= 2) {
    sum = 1 - (sum * x * x) / (power * (power - 1));
  }
  return firstPower === 1 ? x * sum : sum;
}

/** Halves the angle until it is its own tangent. */
function atan2(y: number, x: number): number {
  if (x < 0) return (y < 0 ? -Math.PI : Math.PI) - atan2(y, -x);
  if (y === 0) return 0;
  let run = x;
  for (let halving = 0; halving < 28; halving++) run += Math.sqrt(run * run + y * y);
  return (y / run) * 2 ** 28;
}

Math.sin = (angle) => series(angle, 1);
Math.cos = (angle) => series(angle, 0);
Math.atan2 = atan2;
