package dev.soundcheck.llvm;

import dev.soundcheck.ir.Flag;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The words of LLVM's grammar, apart from attributes. */
final class Keywords {
  private static final Set<String> LINKAGE =
      words(
          "private internal available_externally linkonce weak common appending extern_weak"
              + " linkonce_odr weak_odr external dso_local dso_preemptable default hidden"
              + " protected dllimport dllexport unnamed_addr local_unnamed_addr");
  private static final Set<String> PLAIN_TYPES =
      words(
          "half bfloat float double fp128 x86_fp80 ppc_fp128 x86_mmx x86_amx label token metadata");
  private static final Set<String> FAST_MATH =
      words("nnan ninf nsz arcp contract afn reassoc fast");
  private static final Set<String> CASTS =
      words(
          "trunc zext sext bitcast fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr"
              + " inttoptr addrspacecast");
  private static final Set<String> OPERATORS =
      words(
          "add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp fcmp select fneg fadd fsub"
              + " fmul fdiv frem getelementptr extractelement insertelement shufflevector"
              + " extractvalue insertvalue");
  private static final Set<String> TERMINATORS =
      words(
          "ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret"
              + " unreachable");
  private static final Set<String> STATEMENTS =
      words(
          "alloca load store fence cmpxchg atomicrmw phi freeze call tail musttail notail va_arg"
              + " landingpad catchpad cleanuppad");
  private static final Set<String> LITERALS =
      words("true false null none undef poison zeroinitializer");
  private static final Set<String> CONSTRUCTORS =
      words("c splat blockaddress dso_local_equivalent no_cfi ptrauth");

  private static final Map<String, Flag> FLAGS =
      Arrays.stream(Flag.values())
          .collect(Collectors.toUnmodifiableMap(Flag::keyword, flag -> flag));

  private Keywords() {}

  static @Nullable Flag flag(String word) {
    return FLAGS.get(word);
  }

  static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }

  static boolean isLinkage(String word) {
    return LINKAGE.contains(word);
  }

  static boolean isPlainType(String word) {
    return PLAIN_TYPES.contains(word);
  }

  static boolean isFastMath(String word) {
    return FAST_MATH.contains(word);
  }

  /** Returns the flags that a fast-math word stands for. */
  static List<Flag> fastMath(String word) {
    return Arrays.stream(Flag.values())
        .filter(flag -> flag.isFastMath() && (word.equals("fast") || word.equals(flag.keyword())))
        .toList();
  }

  static boolean isCast(String word) {
    return CASTS.contains(word);
  }

  /** Returns whether the word starts a constant expression, as well as an instruction. */
  static boolean isOperator(String word) {
    return OPERATORS.contains(word) || CASTS.contains(word);
  }

  static boolean isTerminator(String word) {
    return TERMINATORS.contains(word);
  }

  static boolean isInstruction(String word) {
    return isOperator(word) || TERMINATORS.contains(word) || STATEMENTS.contains(word);
  }

  static boolean isLiteral(String word) {
    return LITERALS.contains(word);
  }

  static boolean isConstant(String word) {
    return isOperator(word) || LITERALS.contains(word) || CONSTRUCTORS.contains(word);
  }
}
