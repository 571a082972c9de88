// A rollback game: each player holds a pad, whose state the game gets on every tick.
import * as fc from 'fast-check';
import { defineSubject } from 'lockcheck';

const WIDTH = 40;
const HEIGHT = 20;
const REACH = 3;
const WINNING_SCORE = 3;

const pad = fc.record({ way: fc.constantFrom(0, -1, 1), smash: fc.boolean() });

function newPaddle() {
  return { y: HEIGHT / 2, score: 0, isSmashing: false };
}

export default defineSubject({
  name: 'pong',
  inputs: { left: pad, right: pad },
  isOver: (pong: { state(): { paddles: { score: number }[] } }) =>
    pong.state().paddles.some(({ score }) => score === WINNING_SCORE),
  defects: {
    'unsaved-button': 'A snapshot leaves out which buttons were down on the tick before.',
  },
  create(peer) {
    const ball = { x: WIDTH / 2, y: peer.seed % HEIGHT, dx: 1, dy: 1 };
    let game = { ball, paddles: [newPaddle(), newPaddle()] };
    // A smash takes a new press, so this matters for one tick only.
    let wasDown = [false, false];

    function meet(side: number): void {
      const { ball, paddles } = game;
      const away = side === 0 ? 1 : -1;
      if (Math.abs(paddles[side].y - ball.y) <= REACH) {
        ball.dx = away * (paddles[side].isSmashing ? 2 : 1);
      } else {
        paddles[1 - side].score++;
        Object.assign(ball, { x: WIDTH / 2, dx: away });
      }
    }

    return {
      apply({ type, args }) {
        const side = type === 'left' ? 0 : 1;
        const paddle = game.paddles[side];
        paddle.y = Math.max(0, Math.min(HEIGHT, paddle.y + args.way));
        paddle.isSmashing = args.smash && !wasDown[side];
        wasDown[side] = args.smash;
      },
      step() {
        const { ball } = game;
        ball.x += ball.dx;
        ball.y += ball.dy;
        if (ball.y <= 0 || ball.y >= HEIGHT) ball.dy = ball.y <= 0 ? 1 : -1;
        if (ball.x <= 0 || ball.x >= WIDTH) meet(ball.x <= 0 ? 0 : 1);
      },
      state: () => game,
      snapshot: () => ({ game, wasDown: peer.defect ? undefined : wasDown }),
      restore(saved: { game: typeof game; wasDown?: boolean[] }) {
        game = saved.game;
        wasDown = saved.wasDown ?? wasDown;
      },
    };
  },
});
