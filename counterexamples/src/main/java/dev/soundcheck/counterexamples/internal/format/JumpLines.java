package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.verify.internal.claim.acceleration.Jump;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code witness} lines of format 2 such as {@code jump 1000 iterations after 50 steps}. */
public final class JumpLines {
  private static final String KEY = "witness";
  private static final Pattern JUMP =
      Pattern.compile("(target )?jump ([1-9]\\d{0,19999}) iterations after (\\d{1,18}) steps");

  private JumpLines() {}

  /** Adds a line for each jump. */
  public static void write(List<Jump> jumps, Header header) {
    for (Jump jump : jumps) {
      String side = jump.inTarget() ? "target " : "";
      header.add(
          KEY, side + "jump " + jump.iterations() + " iterations after " + jump.step() + " steps");
      header.requireMemory();
    }
  }

  /**
   * Reads an entry's jumps.
   *
   * @throws dev.soundcheck.text.InputException if one is damaged
   */
  public static List<Jump> read(Document entry) {
    List<Jump> jumps =
        entry.fields(KEY).stream()
            .filter(field -> isJump(field.value()))
            .map(field -> field.parse(JumpLines::jump))
            .toList();
    if (entry.version() < 2 && !jumps.isEmpty()) {
      throw entry.error("a witness with a jump needs format 2");
    }
    return jumps;
  }

  static boolean isJump(String line) {
    return line.startsWith("jump") || line.startsWith("target jump");
  }

  private static Jump jump(String line) {
    Matcher jump = JUMP.matcher(line);
    if (!jump.matches()) {
      throw new IllegalArgumentException(
          "expected a jump such as 'jump 1000 iterations after 50 steps'");
    }
    return new Jump(
        jump.group(1) != null, Long.parseLong(jump.group(3)), new BigInteger(jump.group(2)));
  }
}
