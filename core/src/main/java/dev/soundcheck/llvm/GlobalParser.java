package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads each global of a module once, when a function first takes its address. */
final class GlobalParser {
  /**
   * A global, or else what keeps it from being modelled.
   *
   * @param mentioned the globals in its initializer
   */
  private record Read(@Nullable Global global, Set<String> mentioned, String gap) {}

  /** The type of a variable whose size this module does not know. */
  private static final Type UNSIZED = new Type.Array(0, new Type.Int(8));

  private static final Set<String> UNMODELLED =
      Keywords.words("alias ifunc externally_initialized");

  private final Outline outline;
  private final Lexer lexer;
  private final TypeParser types;
  private final ConstantParser constants;
  private final Function<String, Optional<ModuleParser.Header>> headers;
  private final Memoizer<String, Read> known = new Memoizer<>();

  GlobalParser(
      Outline outline,
      Lexer lexer,
      TypeParser types,
      Function<String, Optional<ModuleParser.Header>> headers) {
    this.outline = outline;
    this.lexer = lexer;
    this.types = types;
    this.headers = headers;
    this.constants = new ConstantParser(lexer, types, outline);
  }

  /**
   * Adds to {@code reached} the globals that a constant leads to, and tells {@code user} of gaps.
   */
  void reach(Operand constant, Map<String, Global> reached, FunctionParser user) {
    Deque<String> pending = new ArrayDeque<>();
    forEachPart(constant, part -> addAddress(part, pending));
    while (!pending.isEmpty()) {
      String name = pending.remove();
      if (reached.containsKey(name)) {
        continue;
      }
      if (!outline.variables.containsKey(name) && !outline.functionsByName.containsKey(name)) {
        // A pasted function may lack its globals, of which one could be constant.
        user.mayBeUndefined("the undeclared global " + Names.global(name));
        reached.put(name, Global.external(name, UNSIZED));
        continue;
      }
      Read read = known.get(name, () -> read(name));
      if (read.global() == null) {
        user.notModelled(read.gap());
      } else {
        reached.put(name, read.global());
        pending.addAll(read.mentioned());
      }
    }
  }

  /** Returns all that is known of a global and of those that it leads to, if they are modelled. */
  Optional<String> describe(String global) {
    StringBuilder description = new StringBuilder();
    Set<String> seen = new HashSet<>(Set.of(global));
    for (Deque<String> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      String name = pending.remove();
      Read read = known.get(name, () -> read(name));
      if (read.global() == null) {
        return Optional.empty();
      }
      description.append(read.global());
      read.mentioned().stream().filter(seen::add).forEach(pending::add);
    }
    return Optional.of(description.toString());
  }

  /** Visits a constant, and each member and operand inside it. */
  static void forEachPart(Operand constant, Consumer<Operand> visitor) {
    visitor.accept(constant);
    if (constant instanceof Operand.Expression expression) {
      expression.operation().operands().forEach(part -> forEachPart(part, visitor));
    } else if (constant instanceof Operand.Aggregate aggregate) {
      aggregate.members().forEach(part -> forEachPart(part, visitor));
    }
  }

  private static void addAddress(Operand operand, Collection<String> names) {
    if (operand instanceof Operand.Address address) {
      names.add(address.global());
    }
  }

  private Read read(String name) {
    SourceSpans.Span span = outline.variables.get(name);
    return span == null
        ? function(name)
        : lexer.visit(span.start(), () -> variable(name, span.end()));
  }

  private Read function(String name) {
    ModuleParser.Header header = headers.apply(name).orElse(null);
    if (header == null || header.attributes().gap().isPresent() || name.startsWith("llvm.")) {
      return gap("the address of the function " + Names.global(name));
    }
    boolean unnamed = header.attributes().keywords.contains("unnamed_addr");
    return new Read(
        new Global(
            name,
            Type.VOID,
            header.linkage(),
            true,
            unnamed,
            false,
            header.alignment(),
            Optional.empty(),
            Optional.of(header.declaration())),
        Set.of(),
        "");
  }

  private Read variable(String name, int end) {
    String linkage = Linkage.at(lexer);
    boolean declared = lexer.is(Linkage.EXTERNAL) || lexer.is("extern_weak");
    boolean unnamed = false;
    boolean threadLocal = false;
    while (!lexer.is("global") && !lexer.is("constant")) {
      if (UNMODELLED.contains(lexer.word())) {
        return gap("the " + lexer.word() + " global " + Names.global(name));
      } else if (lexer.is("addrspace")) {
        if (!types.pointerInSpace().equals(Type.POINTER)) {
          return gap("the address space of " + Names.global(name));
        }
      } else if (lexer.accept("thread_local")) {
        threadLocal = true;
        lexer.skipGroup();
      } else if (Keywords.isLinkage(lexer.word())) {
        unnamed |= lexer.is("unnamed_addr");
        lexer.next();
      } else {
        throw lexer.expected("global or constant");
      }
    }
    boolean constant = lexer.is("constant");
    lexer.next();
    Type type = types.value();
    if (!Aggregates.isSized(type)) {
      if (!declared) {
        return gap("the type " + type + " of " + Names.global(name));
      }
      type = UNSIZED;
    }
    Operand initializer = null;
    if (constant && !declared) {
      constants.startFunction();
      initializer = constants.read(type);
    } else if (!declared) {
      // Any code may have run since the program started, so the first value tells nothing.
      constants.skip();
      initializer = ConstantParser.zero(type);
    }
    long alignment = 0;
    while (lexer.start() < end) {
      if (lexer.accept("align")) {
        alignment = InstructionParser.powerOfTwo(lexer);
      } else if (lexer.is("!absolute_symbol")) {
        return gap("the absolute symbol " + Names.global(name));
      } else {
        lexer.next();
      }
    }
    Set<String> mentioned = new LinkedHashSet<>();
    if (constant && initializer != null) {
      List<Operand> unmodelled = new ArrayList<>();
      forEachPart(
          initializer,
          part -> {
            addAddress(part, mentioned);
            if (part instanceof Operand.Opaque
                || (part instanceof Constant
                    && Type.laneTypes(part.type()).contains(Type.Floating.X86_FP80))) {
              unmodelled.add(part);
            }
          });
      if (!unmodelled.isEmpty()) {
        return gap("the initializer of " + Names.global(name));
      }
    }
    return new Read(
        new Global(
            name,
            type,
            linkage,
            constant,
            unnamed,
            threadLocal,
            alignment,
            Optional.ofNullable(initializer),
            Optional.empty()),
        mentioned,
        "");
  }

  private static Read gap(String construct) {
    return new Read(null, Set.of(), construct);
  }
}
