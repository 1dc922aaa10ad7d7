package dev.soundcheck.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns what {@code alive-tv} prints into IR, line for line: a function, {@code =>}, a function and
 * a verdict, any number of times. An instruction in a spelling of Alive2's that is not known here
 * stays, and is an error for the reader of IR.
 */
final class Alive2Output {
  private static final Pattern ARROW_BETWEEN_FUNCTIONS =
      Pattern.compile("(?md)^[ \\t]*+}\\s*+=>\\s*+(define |declare |@)");
  private static final Pattern DEFINE = Pattern.compile("\\s*+define [^@]*+@\"?([^(]*+)");
  private static final Pattern TOP_LEVEL =
      Pattern.compile("\\s*+(;|declare |target |attributes |[@!$]\\S++ *+=|%\\S++ *+= *+type )");
  private static final Pattern LABEL = Pattern.compile("^(\\s*+)%?(#?[-\\w$.]++):");
  private static final Pattern NUMBERED = Pattern.compile("\"[^\"]*+\"|(%|^\\s*+)(#[0-9]++)");
  private static final Pattern ASSUME = Pattern.compile("^(\\s*+)assume (i1 \\S++)\\s*+$");
  private static final Pattern INTRINSIC =
      Pattern.compile(
          "(\\s*+%\\S++ = )([su](?:min|max|(?:add|sub|shl)_sat)|ctpop|bswap|bitreverse|fsh[lr]|abs|ct[lt]z)"
              + " (i[0-9]++) ([^;]*+)");

  private Alive2Output() {}

  /** Returns the IR that {@code text} shows, or {@code text} itself if it is not such output. */
  static String toIr(String text) {
    if (!ARROW_BETWEEN_FUNCTIONS.matcher(text).find()) {
      return text;
    }
    String[] lines = text.split("\n", -1);
    boolean inFunction = false;
    boolean afterArrow = false;
    int lastDefine = -1;
    int pairs = 0;
    for (int i = 0; i < lines.length; i++) {
      String line = lines[i].strip();
      if (DEFINE.matcher(line).lookingAt()) {
        if (afterArrow && lastDefine >= 0) {
          nameAsPair(lines, lastDefine, i, ++pairs);
        }
        lastDefine = i;
        afterArrow = false;
        inFunction = !line.endsWith("}");
        lines[i] = withLlvmNames(lines[i]);
      } else if (inFunction) {
        inFunction = !line.startsWith("}");
        lines[i] = instruction(lines[i]);
      } else if (!TOP_LEVEL.matcher(line).lookingAt()) {
        afterArrow |= line.equals("=>");
        lines[i] = "";
      }
    }
    return String.join("\n", lines);
  }

  /**
   * The arrow says which function is the source, whatever the names. Two sides called {@code @f}
   * become {@code @src_f} and {@code @tgt_f}, and later pairs get a number, as names may repeat.
   */
  private static void nameAsPair(String[] lines, int source, int target, int number) {
    String name = name(lines[source]).group(1);
    String suffix = name.startsWith("src") ? name.substring(3) : "_" + name;
    String numbered = number == 1 ? suffix : suffix.replaceFirst("\"?$", "." + number + "$0");
    rename(lines, source, "src" + numbered);
    rename(lines, target, "tgt" + numbered);
  }

  private static void rename(String[] lines, int index, String name) {
    MatchResult old = name(lines[index]);
    lines[index] =
        lines[index].substring(0, lines[index].indexOf('@') + 1)
            + (name.endsWith("\"") ? "\"" : "")
            + name
            + lines[index].substring(old.end());
  }

  private static MatchResult name(String define) {
    return DEFINE.matcher(define).results().findFirst().orElseThrow();
  }

  private static String instruction(String line) {
    String text = withLlvmNames(LABEL.matcher(line).replaceFirst("$1$2:"));
    Matcher intrinsic = INTRINSIC.matcher(text);
    return intrinsic.matches()
        ? call(intrinsic)
        : ASSUME.matcher(text).replaceFirst("$1call void @llvm.assume($2)");
  }

  /** Alive2 calls an unnamed value or block {@code #0}, which is a name to LLVM only in quotes. */
  private static String withLlvmNames(String line) {
    return NUMBERED.matcher(line).replaceAll(name -> name.group(1) == null ? "$0" : "$1\"$2\"");
  }

  /** Turns {@code %r = abs i8 %x, 1} into {@code %r = call i8 @llvm.abs(i8 %x, i1 1)}. */
  private static String call(Matcher intrinsic) {
    String name = intrinsic.group(2);
    String type = intrinsic.group(3);
    List<String> arguments = new ArrayList<>();
    for (String operand : intrinsic.group(4).strip().split(", *", -1)) {
      boolean isFlag = !arguments.isEmpty() && name.matches("abs|ct[lt]z");
      arguments.add(operand.contains(" ") ? operand : (isFlag ? "i1" : type) + " " + operand);
    }
    return "%scall %s @llvm.%s.%s(%s)"
        .formatted(
            intrinsic.group(1), type, name.replace('_', '.'), type, String.join(", ", arguments));
  }
}
