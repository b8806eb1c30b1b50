// Characters that would not show, or would reorder their neighbours, are spelled out and named.

// A byte that is not UTF-8 arrives as a lone surrogate: U+DC00 plus the byte.
const UNSEEN = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

const CHARACTER_NAMES = {
  "\0": "a NUL byte",
  "\r": "a carriage return, as in a CRLF line end",
  "\x1b": "an escape character",
  "\xa0": "a no-break space",
  "\xad": "a soft hyphen",
  "\u200b": "a zero-width space",
  "\u200c": "a zero-width non-joiner",
  "\u200d": "a zero-width joiner",
  "\u202f": "a narrow no-break space",
  "\ufeff": "a byte-order mark",
};

const CHARACTER_KINDS = [
  [/\p{Cs}/u, "a byte that is not UTF-8"],
  [/\p{Cc}/u, "a control character"],
  [/\p{Z}/u, "an unusual space"],
  [/\p{Bidi_Control}/u, "a mark of text direction"],
  [/./su, "an invisible character"],
];

function spelled(character) {
  const isByte = /\p{Cs}/u.test(character);
  const code = character.codePointAt(0) - (isByte ? 0xdc00 : 0);
  const digits = (count) => code.toString(16).toUpperCase().padStart(count, "0");
  return isByte || code < 0x80 ? `\\x${digits(2).toLowerCase()}` : `<U+${digits(4)}>`;
}

const visible = (text) => text.replace(UNSEEN, spelled);

// A sentence for each kind of character that `visible` spells out in that text.
function unseenNames(text) {
  const spellings = new Map();
  for (const character of new Set(text.match(UNSEEN))) {
    const name = CHARACTER_NAMES[character] ??
      CHARACTER_KINDS.find(([pattern]) => pattern.test(character))[1];
    spellings.set(name, [...spellings.get(name) ?? [], spelled(character)]);
  }
  return [...spellings].map(([name, all]) => `${all.slice(0, 4).join(" or ")} is ${name}.`);
}
