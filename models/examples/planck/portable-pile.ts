import './software-trigonometry.js';
import { type CommandOf, defineSubject } from 'lockcheck';
import pile from './pile.js';

/** Every command and step of a match so far. */
type Log = (CommandOf<typeof pile.commands> | 'step')[];

/** The same pile with both remedies: software trigonometry, and a restore that replays. */
export default defineSubject({
  ...pile,
  name: 'planck-portable',
  async create(peer) {
    let game = await pile.create(peer);
    let log: Log = [];
    const play = (entry: Log[number]) => {
      log.push(entry);
      return entry === 'step' ? game.step() : game.apply(entry);
    };
    return {
      apply: play,
      step: () => play('step'),
      state: () => game.state(),
      snapshot: () => log,
      async restore(saved: Log) {
        game = await pile.create(peer);
        log = [];
        saved.forEach(play);
      },
    };
  },
});
