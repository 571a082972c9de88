// A turn-based game on a library that throws at an illegal move, so play draws from its legal ones.
import { Chess } from 'chess.js';
import { defineSubject, type Peer } from 'lockcheck';

function create(peer: Peer) {
  const chess = new Chess();
  return {
    chess,
    apply: ({ args }: { args: string }) => chess.move(args),
    // Nothing happens between moves.
    step() {},
    state: () => ({ fen: chess.fen() }),
    snapshot: () => chess.fen(),
    restore(fen: string) {
      const [board, turn, castling, enPassant, ...clocks] = fen.split(' ');
      const square = peer.defect === 'forgets-en-passant' ? '-' : enPassant;
      chess.load([board, turn, castling, square, ...clocks].join(' '));
    },
  };
}

type Game = ReturnType<typeof create>;

export default defineSubject({
  name: 'chess',
  ticks: 80,
  runs: 40,
  legalCommands: ({ chess }: Game) => chess.moves().map((move) => ({ type: 'move', args: move })),
  // A draw by repetition is left out: it needs the earlier positions, which a FEN does not save.
  isOver: ({ chess }: Game) => chess.isCheckmate() || chess.isInsufficientMaterial(),
  defects: { 'forgets-en-passant': 'A loaded game has lost the right to capture en passant.' },
  create,
});
