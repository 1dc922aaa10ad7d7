package dev.soundcheck.interpret.internal;

import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spellings of pointers and bytes that explanations and stored entries share. */
public final class MemoryText {
  private static final Pattern RAW = Pattern.compile("ptr\\((\\d+), 0x(\\p{XDigit}+)\\)");

  private MemoryText() {}

  /** Returns the text of a {@link Constant}, with another spelling for each pointer but null. */
  public static String respell(String value, Function<Lane.Bits, String> spelling) {
    return RAW.matcher(value)
        .replaceAll(
            raw ->
                Matcher.quoteReplacement(
                    spelling.apply(
                        Pointers.of(
                            0,
                            Integer.parseInt(raw.group(1)),
                            Long.parseUnsignedLong(raw.group(2), 16)))));
  }

  /** Returns a place such as {@code block1}, {@code block1 + 4} or {@code block1 - 4}. */
  public static String place(String base, long offset) {
    return offset == 0
        ? base
        : base + (offset < 0 ? " - " : " + ") + BigInteger.valueOf(offset).abs();
  }

  /**
   * Returns a {@link Reply#argument} as {@code arg0 + 4}, or for an earlier call {@code
   * call2.arg0}.
   */
  public static String argument(Lane.Bits pointer) {
    int call = Reply.callOf(pointer);
    return place(
        (call == 0 ? "" : "call" + call + ".") + "arg" + Reply.argumentOf(pointer),
        Pointers.address(pointer));
  }

  /**
   * Returns two hex digits, {@code poison} or {@code undef}. {@code 05?f0} has an undef top half.
   */
  public static String of(MemoryByte held) {
    if (held.poison() || held.undef() == 0xff) {
      return held.poison() ? "poison" : "undef";
    }
    return hex(held.value()) + (held.undef() == 0 ? "" : "?" + hex(held.undef()));
  }

  /** Returns a size such as {@code 1 byte} or {@code 8 bytes}. */
  public static String size(long bytes) {
    return bytes + (bytes == 1 ? " byte" : " bytes");
  }

  /** Splits {@code writes} into runs at consecutive addresses, and keeps their order. */
  public static List<List<Reply.Write>> runs(List<Reply.Write> writes) {
    List<List<Reply.Write>> runs = new ArrayList<>();
    Lane.Bits next = null;
    for (Reply.Write write : writes) {
      if (!write.pointer().equals(next)) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1).add(write);
      next = Pointers.at(write.pointer(), Pointers.address(write.pointer()) + 1);
    }
    return runs;
  }

  private static String hex(int value) {
    return HexFormat.of().toHexDigits((byte) value);
  }
}
