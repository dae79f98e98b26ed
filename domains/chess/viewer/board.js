// A board, seen from the side that the model plays. Squares are numbered from 0 (a1) to 63 (h8).
"use strict";
{
  const { svg, format } = viewer;
  const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

  function placed(fen) {
    const rows = fen.split(" ")[0].replace(/\d/g, (empty) => " ".repeat(empty)).split("/").reverse();
    return [...rows.join("")].map((symbol, square) => [symbol, square]).filter(([symbol]) => symbol !== " ");
  }

  /** As wide and as solid as the move is probable. */
  function arrow({ san, p, chosen }, [from, to]) {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const [length, half] = [Math.hypot(dx, dy), 0.03 + 0.12 * Math.sqrt(p)];
    const [wing, neck] = [half * 1.5 + 0.09, length - half * 2 - 0.16];
    const points = `0.25,${-half} ${neck},${-half} ${neck},${-wing} ${length},0 ${neck},${wing} ${neck},${half} 0.25,${half}`;
    const transform = `translate(${from.x + 0.5} ${from.y + 0.5}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    return svg("polygon.arrow", { class: chosen && "chosen", points, transform, opacity: chosen ? 0.9 : 0.4 + 0.8 * p }, svg("title", `${san} ${format.percent(p)}`));
  }

  /** Moves to one square are listed down it. */
  function label({ p, chosen }, { x, y: top }, row) {
    const y = top + 0.3 * row;
    const box = svg("rect", { x: x + 0.45, y: y + 0.04, width: 0.52, height: 0.26, rx: 0.13 });
    return svg("g.share", { class: chosen && "chosen" }, box, svg("text", { x: x + 0.71, y: y + 0.23 }, format.percent(p)));
  }

  viewer.chessBoard = ({ pieces, turn }, { fen, moved, check, arrows = [] }) => {
    const corner = (square) => (turn === "white" ? { x: square % 8, y: 7 - (square >> 3) } : { x: 7 - (square % 8), y: square >> 3 });
    const cell = (square) => ({ ...corner(square), width: 1, height: 1 });
    const name = (square) => `${"abcdefgh"[square % 8]}${(square >> 3) + 1}`;
    const shade = (square) => ((square + (square >> 3)) % 2 ? "light" : "dark");
    const squares = [...Array(64).keys()];
    function coordinates(square) {
      const { x, y } = corner(square);
      const text = (letter, dx, dy) => svg("text.coordinate", { class: shade(square), x: x + dx, y: y + dy }, name(square)[letter]);
      return [y === 7 && text(0, 0.84, 0.94), x === 0 && text(1, 0.05, 0.2)];
    }
    const piece = ([symbol, square]) => svg("image", { href: pieces[symbol], ...cell(square) }, svg("title", `${symbol < "a" ? "White" : "Black"} ${NAMES[symbol.toLowerCase()]} on ${name(square)}`));
    const likeliestLast = arrows.toReversed();
    return svg(
      "svg.board",
      { viewBox: "0 0 8 8", role: "img", "aria-label": `The board: ${fen}` },
      squares.map((square) => svg("rect", { class: shade(square), ...cell(square) })),
      moved.map((square) => svg("rect.moved", cell(square))),
      check != null && svg("rect.check", cell(check)),
      squares.map(coordinates),
      placed(fen).map(piece),
      likeliestLast.map((each) => arrow(each, each.squares.map(corner))),
      likeliestLast.map((each) => label(each, corner(each.squares[1]), arrows.filter(({ squares }) => squares[1] === each.squares[1]).indexOf(each))),
    );
  };
}
