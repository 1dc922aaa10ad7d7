package dev.soundcheck.llvm;

import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.UnmodelledMeaning;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.text.InputException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Spells the {@link UnmodelledMeaning} of an instruction that has just been read as text. */
final class VerbatimMeaning {
  /**
   * These act only through their operands, through memory that others can reach, and by unwinding.
   */
  private static final Set<String> LIKE_CALLS =
      Keywords.words("atomicrmw call cmpxchg fence invoke landingpad load resume store va_arg");

  private static final Set<String> ON_EXCEPTIONS = Keywords.words("invoke landingpad resume");

  /** These tie an instruction to its place in the control flow, or to its function's frame. */
  private static final Set<String> FORBIDDEN_WORDS =
      Keywords.words(
          "blockaddress convergent dso_local_equivalent inalloca metadata musttail no_cfi preallocated returns_twice swifterror");

  /** The intrinsics that do so too, or that change which of the function's own blocks are alive. */
  private static final Pattern FORBIDDEN_INTRINSICS =
      Pattern.compile(
          "llvm\\.(addressofreturnaddress|amdgcn|call\\.preallocated|coro|dx|eh\\.(?!typeid)"
              + "|experimental\\.(convergence|deoptimize|gc|guard|patchpoint|stackmap|widenable)"
              + "|frameaddress|gc|get\\.dynamic|icall|invariant|lifetime|local|nvvm|objc|objectsize"
              + "|read_(volatile_)?register|seh|sponentry|spv|stack|wasm\\.(catch|get|landingpad|lsda)"
              + "|write_register|x86\\.seh).*");

  private final FunctionParser function;
  private final ModuleParser module;
  private final Lexer lexer;
  private final StringBuilder text = new StringBuilder();
  private String callee = "";

  private VerbatimMeaning(FunctionParser function) {
    this.function = function;
    this.module = function.module;
    this.lexer = function.lexer;
  }

  /**
   * Gives the current instruction its meaning, if it has one.
   *
   * @param holes where each of its registers and labels starts
   */
  static void carry(FunctionParser function, String keyword, int start, Set<Integer> holes) {
    VerbatimMeaning meaning = new VerbatimMeaning(function);
    int end = function.lexer.previousEnd();
    meaning
        .text
        .append(keyword)
        .append(ON_EXCEPTIONS.contains(keyword) ? " " + function.personality : "");
    if (LIKE_CALLS.contains(keyword)
        && function.lexer.visit(start, () -> meaning.spellAll(end, holes))) {
      function.carry(UnmodelledMeaning.KEY, meaning.text.toString());
      if (!meaning.callee.isEmpty()) {
        function.carry(UnmodelledMeaning.CALLEE, meaning.callee);
      }
    }
  }

  private boolean spellAll(int end, Set<Integer> holes) {
    try {
      while (lexer.start() < end) {
        if (holes.contains(lexer.start())) {
          text.append(" %");
          lexer.next();
        } else if (!spellToken()) {
          return false;
        }
      }
      return true;
    } catch (InputException unreadable) {
      // The instruction is unsupported then, as one without a meaning is.
      return false;
    }
  }

  /** Consumes a token or a named type, and returns whether it may stand in a call's place. */
  private boolean spellToken() {
    if (lexer.is(Kind.LOCAL)) {
      Type type = module.types.any();
      text.append(' ').append(type);
      return Aggregates.isSized(type);
    }
    if (lexer.is(Kind.METADATA) || FORBIDDEN_WORDS.contains(lexer.word()) || isBundle()) {
      return false;
    }
    if (lexer.is(Kind.GROUP)
        && !module.outline.groups.getOrDefault(lexer.name(), List.of()).stream()
            .allMatch(offset -> lexer.visit(offset, this::spellGroup))) {
      return false;
    }
    if (lexer.is(Kind.GLOBAL) && !spellGlobal(module.outline.globalName(lexer))) {
      return false;
    }
    // Without a stack, the mark tail says nothing.
    if (!lexer.is(Kind.GROUP) && !(lexer.is("tail") && !function.hasStack)) {
      text.append(' ').append(lexer.spelling());
    }
    lexer.next();
    return true;
  }

  /** An operand bundle may let a callee read or move what it is not passed. */
  private boolean isBundle() {
    return lexer.is(Kind.STRING)
        && lexer.peek() == '('
        && lexer.source().text().charAt(lexer.previousEnd() - 1) == '[';
  }

  private boolean spellGroup() {
    lexer.expect('{');
    while (!lexer.accept('}')) {
      if (lexer.is(Kind.END) || lexer.is(Kind.GROUP) || !spellToken()) {
        return false;
      }
    }
    return true;
  }

  private boolean spellGlobal(String name) {
    if (name.startsWith("llvm.")) {
      return !FORBIDDEN_INTRINSICS.matcher(name).matches()
          && module.callee(name).stream()
              .allMatch(
                  header -> Collections.disjoint(header.attributes().keywords, FORBIDDEN_WORDS));
    }
    callee = lexer.peek() == '(' && callee.isEmpty() ? name : callee;
    Optional<String> description = module.globals.describe(name);
    description.ifPresent(text::append);
    return description.isPresent();
  }
}
