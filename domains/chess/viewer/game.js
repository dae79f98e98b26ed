// A game as a whole, and the board at each step.
"use strict";
{
  const { h, format, chessBoard } = viewer;

  /** The model's moves lead to their steps, and show the probability that it gave them. */
  function scoresheet(shown) {
    const { moves, firstPly } = shown.data;
    const [number, plies] = [(firstPly >> 1) + 1, firstPly % 2 ? [null, ...moves] : moves];
    const ply = (move) => {
      if (move?.p == null) return h("span.ply", move?.san);
      return h("a.ply", { href: shown.link({ step: move.step }) }, h("b", move.san), viewer.bar(move.p), h("small", format.percent(move.p)));
    };
    const rows = Array.from({ length: Math.ceil(plies.length / 2) }, (_, row) => h("li", h("small", `${number + row}.`), ply(plies[2 * row]), ply(plies[2 * row + 1])));
    return h("ol.scoresheet", rows);
  }

  function overview(shown) {
    const { last, pgn, moves } = shown.data;
    const head = h("header", h("h3", "Moves, with the model's probability for its own"), pgn && viewer.more("Copy PGN", () => viewer.copy(pgn)));
    return h(".game", chessBoard(shown.data, last), h("article.card.padded", head, moves.length ? scoresheet(shown) : viewer.empty("No move was played.")));
  }

  viewer.part({ name: "Game", overview, step: (shown, step) => chessBoard(shown.data, step.data) });
}
