package dev.soundcheck.llvm;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What LLVM's verifier demands of attributes. Each method returns the rule that is broken. */
final class AttributeRules {
  /** At most one of each list may stand on a function, a call or a value. */
  private static final List<List<String>> EXCLUSIVE =
      List.of(
          List.of("noinline", "alwaysinline"),
          List.of("optnone", "optsize", "optdebug"),
          List.of("optnone", "minsize", "optdebug"),
          List.of("sanitize_realtime", "sanitize_realtime_blocking"),
          List.of("zeroext", "signext", "noext"),
          List.of("readnone", "readonly", "writable"),
          List.of("byval", "byref", "inalloca", "preallocated", "nest", "sret"),
          List.of("byval", "byref", "inalloca", "preallocated", "nest", "inreg"));

  /** Those of a value that is no pointer. The rest need one. */
  private static final Set<String> FOR_ANY_TYPE =
      Keywords.words(
          "noundef returned range nofpclass alignstack inreg nofree swiftself swiftasync immarg writeonly");

  private static final Set<String> FOR_INTEGERS = Keywords.words("zeroext signext allocalign");

  private static final Set<String> FOR_RESULTS =
      Keywords.words(
          "align alignstack dereferenceable dereferenceable_or_null inreg noalias noext nofpclass"
              + " nonnull noundef range signext zeroext");

  private static final Set<String> BOOLEAN_STRINGS =
      Keywords.words(
          "less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math"
              + " no-jump-tables no-inline-line-tables profile-sample-accurate use-sample-profile"
              + " branch-target-enforcement");

  private static final String DENORMAL_MODE = "(ieee|preserve-sign|positive-zero|dynamic|)";

  private static final String CAPTURED =
      "(ret ?: ?)?(none|address|address_is_null|provenance|read_provenance)";
  private static final Pattern CAPTURES = Pattern.compile(CAPTURED + "(," + CAPTURED + "){0,9}");
  private static final Pattern SPAN = Pattern.compile("\\((-?\\d{1,18}),(-?\\d{1,18})\\),");
  private static final String ALLOCATION_KIND = "(alloc|realloc|free|uninitialized|zeroed|aligned)";

  private AttributeRules() {}

  /** Checks the keywords of one function or call against each other. */
  static Optional<String> ofFunction(Set<String> keywords) {
    if (keywords.contains("optnone") && !keywords.contains("noinline")) {
      return Optional.of("optnone needs noinline");
    }
    // The old keywords for a function's effects on memory combine, unlike those of a pointer.
    return conflict(
        keywords.stream()
            .filter(word -> MemoryParser.keyword(word) == null)
            .collect(Collectors.toSet()));
  }

  /** Checks the keywords of a parameter, an argument or a result against its type. */
  static Optional<String> ofValue(Set<String> keywords, Type type, boolean isResult) {
    for (String keyword : keywords) {
      if (isResult && !FOR_RESULTS.contains(keyword)) {
        return Optional.of(keyword + " does not apply to a result");
      }
      boolean fits =
          FOR_INTEGERS.contains(keyword)
              ? type instanceof Type.Int
              : FOR_ANY_TYPE.contains(keyword)
                  || keyword.equals("noext")
                  || (keyword.equals("align")
                      ? Pointers.isPointers(type)
                      : type.equals(Type.POINTER));
      if (type.isModelled() && !fits) {
        return Optional.of(keyword + " does not apply to " + type);
      }
    }
    if (keywords.contains("writeonly")
        && (keywords.contains("readonly") || keywords.contains("readnone"))) {
      return Optional.of("writeonly cannot stand with readonly or readnone");
    }
    return conflict(keywords);
  }

  /** Returns whether a value's keyword may have {@code argument}, given without brackets. */
  static boolean takesOnValue(String keyword, String argument) {
    return switch (keyword) {
      case "align" -> isPowerOfTwo(argument) && Long.parseLong(argument) <= 1L << 32;
      case "dereferenceable", "dereferenceable_or_null" ->
          Lexer.isNumber(argument)
              && new BigInteger(argument).signum() > 0
              && new BigInteger(argument).bitLength() <= Long.SIZE;
      case "captures" -> CAPTURES.matcher(argument).matches();
      case "initializes" -> areRisingSpans(argument);
      case "alignstack", "dead_on_return", "nofpclass" -> true;
      default -> argument.isEmpty();
    };
  }

  private static boolean areRisingSpans(String argument) {
    long previous = Long.MIN_VALUE;
    Matcher span = SPAN.matcher(argument + ",");
    do {
      if (!span.lookingAt()
          || Long.parseLong(span.group(1)) <= previous
          || Long.parseLong(span.group(1)) >= Long.parseLong(span.group(2))) {
        return false;
      }
      previous = Long.parseLong(span.group(2));
      span.region(span.end(), span.regionEnd());
    } while (span.regionStart() < span.regionEnd());
    return true;
  }

  /** Checks the attributes of all parameters of a function, or all arguments of a call. */
  static Optional<String> ofParameters(List<ValueAttributes> all, List<Type> types, Type result) {
    int returned = 0;
    int selves = 0;
    int contexts = 0;
    for (int i = 0; i < all.size(); i++) {
      Type type = types.get(i);
      if (all.get(i).returned() && type.isModelled() && !isSameBits(type, result)) {
        return Optional.of("this returned argument is " + type + ", but the result is " + result);
      }
      if (all.get(i).others().contains("sret") && (i > 1 || !result.equals(Type.VOID))) {
        return Optional.of(
            "sret is for the first or second argument of a function without a result");
      }
      returned += all.get(i).returned() ? 1 : 0;
      selves += all.get(i).others().contains("swiftself") ? 1 : 0;
      contexts += all.get(i).others().contains("swiftasync") ? 1 : 0;
    }
    String repeated =
        returned > 1 ? "returned" : selves > 1 ? "swiftself" : contexts > 1 ? "swiftasync" : null;
    return Optional.ofNullable(repeated).map(word -> "only one argument can be " + word);
  }

  /** Returns whether a string attribute may have {@code value}. */
  static boolean allows(String key, String value) {
    return switch (key) {
      case "frame-pointer" -> value.matches("all|non-leaf|non-leaf-no-reserve|none|reserved");
      case "patchable-function-entry", "warn-stack-size" -> Lexer.isNumber(value);
      case "sign-return-address" -> value.matches("none|all|non-leaf");
      case "sign-return-address-key" -> value.matches("[ab]_key");
      case "denormal-fp-math", "denormal-fp-math-f32" ->
          value.matches(DENORMAL_MODE + "(," + DENORMAL_MODE + ")?");
      default ->
          !BOOLEAN_STRINGS.contains(key)
              || value.isEmpty()
              || value.equals("true")
              || value.equals("false");
    };
  }

  /** Returns whether a function's keyword may have {@code argument}, given without brackets. */
  static boolean takes(String keyword, String argument) {
    return switch (keyword) {
      case "uwtable" -> argument.isEmpty() || argument.equals("sync") || argument.equals("async");
      case "alignstack" -> isPowerOfTwo(argument);
      case "allocsize" -> argument.matches("\\d{1,9}(,\\d{1,9})?");
      case "allockind" ->
          argument.matches('"' + ALLOCATION_KIND + "(," + ALLOCATION_KIND + "){0,5}\"");
      case "vscale_range" -> {
        String[] bounds = argument.split(",", -1);
        String most = bounds[bounds.length - 1];
        yield bounds.length <= 2
            && isPowerOfTwo(bounds[0])
            && (most.equals("0")
                || (isPowerOfTwo(most) && Long.parseLong(bounds[0]) <= Long.parseLong(most)));
      }
      default -> argument.isEmpty() || AttributeTable.isUnmodelled(keyword);
    };
  }

  private static boolean isPowerOfTwo(String digits) {
    return Lexer.isNumber(digits)
        && digits.length() < 11
        && Long.bitCount(Long.parseLong(digits)) == 1;
  }

  private static Optional<String> conflict(Set<String> keywords) {
    if (keywords.size() > 1) {
      for (List<String> exclusive : EXCLUSIVE) {
        List<String> present = new ArrayList<>(exclusive);
        present.retainAll(keywords);
        if (present.size() > 1) {
          return Optional.of(String.join(" and ", present) + " cannot stand together");
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isSameBits(Type a, Type b) {
    return a.equals(b)
        || (Type.isVector(a) && (!b.isModelled() || (Type.isVector(b) && bits(a) == bits(b))));
  }

  private static int bits(Type vector) {
    return vector.laneWidths().size() * vector.laneWidths().get(0);
  }
}
