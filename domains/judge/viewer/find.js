// Finding words in a case's files, and in the words of a page's image.
"use strict";
viewer.judge = {};
{
  /** Signs that a word processor puts in place of those on the keyboard. */
  const ALIKE = ["'‘’ʼ′", '"“”„″', "-‐‑‒–—−"];

  const escaped = (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`;
  const anyLike = (sign) => `[${[...(ALIKE.find((signs) => signs.includes(sign)) ?? sign)].map(escaped).join("")}]`;

  /** Matches the words in any case, however they are spaced. */
  const pattern = (words) => new RegExp(words.normalize().replace(/[^\p{L}\p{N}\s]|ʼ/gu, anyLike).replace(/\s+/g, "\\s+"), "giu");

  const spansIn = (text, sought) => (sought ? [...text.matchAll(sought)].map((match) => ({ start: match.index, end: match.index + match[0].length })) : []);

  /** Every match in a file's pages. `nth` counts those of one page. */
  function matchesIn(pages, sought, file) {
    return pages.flatMap((blocks, place) => blocks.flatMap(({ text }) => spansIn(text, sought)).map((_, nth) => ({ file, page: place + 1, nth })));
  }

  /** The match to show. `by` is 0 for the first from this page on, 1 for the next and -1 for the one before. */
  function seek(matches, { file, page, match }, by) {
    const order = (each) => each.file - file || each.page - page;
    if (by && matches.includes(match) && order(match) === 0) return matches.at((matches.indexOf(match) + by) % matches.length);
    if (by < 0) return matches.findLast((each) => order(each) <= 0) ?? matches.at(-1);
    return matches.find((each) => order(each) >= 0) ?? matches[0];
  }

  /** For each match among an image's words, the boxes of the words that it touches. */
  function boxesOf(words, sought) {
    let offset = 0;
    const placed = words.map(({ text, box }) => ({ box, start: offset, end: (offset += text.length + 1) - 1 }));
    const touched = ({ start, end }) => placed.filter((word) => word.start < end && start < word.end).map(({ box }) => box);
    return spansIn(words.map(({ text }) => text).join(" "), sought).map(touched);
  }

  Object.assign(viewer.judge, { pattern, spansIn, matchesIn, seek, boxesOf });
}
