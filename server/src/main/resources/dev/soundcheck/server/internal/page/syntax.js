// One highlighting mode for both LLVM IR and rules, which share nearly all their words.

const anyOf = (words) => new RegExp(`(?:${words.trim().split(/\s+/).join("|")})(?![\\w.])`);

const KEYWORDS = anyOf("define declare attributes target global constant type to");
const TYPES = anyOf("i\\d+ half bfloat float double fp128 x86_fp80 ptr void label");
const LITERALS = anyOf("true false null undef poison zeroinitializer");
const FLAGS = anyOf(`
  nsw nuw exact disjoint nneg samesign inbounds nusw volatile noundef nonnull noalias
  fast nnan ninf nsz arcp contract afn reassoc`);

export const MODE = "soundcheck";

CodeMirror.defineSimpleMode(MODE, {
  start: [
    { regex: /(;\s*claim:)(.*)/, token: ["keyword", "claim"] },
    { regex: /;.*|```.*/, token: "comment" },
    { regex: /(Name:)([^;]*)/, token: ["keyword", "def"] },
    { regex: /Pre:|=>/, token: "keyword" },
    { regex: /[\w.$-]+:/, sol: true, token: "def" },
    { regex: /"[^"]*"?/, token: "string" },
    { regex: /@(?:[\w.$-]+|"[^"]*")/, token: "def" },
    // The first word after a register's definition is the opcode.
    { regex: /(%[\w.$-]+)(\s*=\s*)([a-z][\w.]*)/, token: ["register", null, "opcode"] },
    { regex: /%(?:[\w.$-]+|"[^"]*")/, token: "register" },
    { regex: /[!#][\w.]*/, token: "comment" },
    { regex: anyOf("ret br switch unreachable store call tail"), token: "opcode" },
    { regex: KEYWORDS, token: "keyword" },
    { regex: TYPES, token: "type" },
    { regex: FLAGS, token: "flag" },
    { regex: LITERALS, token: "number" },
    { regex: /-?\d[\w.]*|C\d*\b/, token: "number" },
    { regex: /[\w.]+/, token: null },
  ],
  meta: { lineComment: ";" },
});
