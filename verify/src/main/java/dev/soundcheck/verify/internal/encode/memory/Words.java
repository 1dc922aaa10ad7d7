package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Op;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts words into bytes and joins them again. Joining remembers the words that were cut, so a load
 * gives the very term that was stored, and a choice between stores gives a choice between words.
 */
public final class Words {
  private final Terms terms;
  private final Map<List<Term>, Term> wholes = new HashMap<>();

  Words(Terms terms) {
    this.terms = terms;
  }

  /** Returns the bytes of a word, the least significant first. */
  public List<Term> split(Term word) {
    List<Term> bytes = new ArrayList<>();
    for (int low = 0; low < word.width(); low += Byte.SIZE) {
      bytes.add(terms.extract(word, low, Byte.SIZE));
    }
    wholes.putIfAbsent(List.copyOf(bytes), word);
    return bytes;
  }

  /** Returns the word of these bytes, the least significant first. */
  public Term join(List<Term> bytes) {
    Term word = bytes.size() == 1 ? bytes.get(0) : wholes.get(bytes);
    if (word != null) {
      return word;
    }
    List<Term> conditions =
        bytes.stream()
            .filter(b -> !b.isConstant())
            .map(b -> b.op() == Op.ITE ? b.operand(0) : b)
            .distinct()
            .toList();
    if (conditions.size() == 1 && conditions.get(0).width() == 1) {
      word = terms.ite(conditions.get(0), join(arms(bytes, 1)), join(arms(bytes, 2)));
    } else {
      word = bytes.get(0);
      for (Term high : bytes.subList(1, bytes.size())) {
        word = terms.concat(high, word);
      }
    }
    wholes.put(List.copyOf(bytes), word);
    return word;
  }

  private static List<Term> arms(List<Term> bytes, int arm) {
    return bytes.stream().map(b -> b.isConstant() ? b : b.operand(arm)).toList();
  }
}
