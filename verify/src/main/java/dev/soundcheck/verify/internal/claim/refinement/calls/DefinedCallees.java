package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.UnmodelledMeaning;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Inlines the functions that a module defines into one side of a pair.
 *
 * <p>Inlining drops what a callee promises of its own behaviour, such as {@code readonly}. That is
 * exact if the body is proved to keep those promises. If it is not, the call may be undefined where
 * the body is not. A source can then still be proved to be refined, and a target is not inlined.
 */
public final class DefinedCallees {
  private static final int MOST_DEPTH = 6;
  private static final int MOST_INSTRUCTIONS = 2_000;

  /** With these, the linker may choose another definition. */
  private static final Set<String> INTERPOSABLE = Set.of("weak", "linkonce", "extern_weak");

  /** With these, the linker may choose another definition from the same source code. */
  private static final Set<String> ODR = Set.of("linkonce_odr", "weak_odr", "available_externally");

  /** The module flag with which LLVM heeds that a symbol may be preempted at run time. */
  private static final Pattern SEMANTIC_INTERPOSITION =
      Pattern.compile("!\"SemanticInterposition\"\\s*,\\s*i32\\s+[^0\\s]");

  private static final Pattern NOT_PREEMPTABLE =
      Pattern.compile("\\s*define[^@;]*\\s(dso_local|hidden|protected|internal|private)\\s");

  /** A caller's own promise of one of these kinds binds its callees too. */
  private static final Set<FunctionAttribute> INHERITED =
      Set.of(
          FunctionAttribute.NOUNWIND, FunctionAttribute.WILLRETURN, FunctionAttribute.MUSTPROGRESS);

  private final IrModule module;
  private final boolean isSource;
  private final Predicate<String> wanted;
  private final BiPredicate<IrFunction, IrFunction> refines;
  private final Set<String> inlined = new TreeSet<>();
  private final Map<List<Object>, Boolean> kept = new HashMap<>();

  /**
   * Prepares to inline.
   *
   * @param wanted which callees, by name
   * @param refines whether the second function is proved to refine the first
   */
  public DefinedCallees(
      IrModule module,
      boolean isSource,
      Predicate<String> wanted,
      BiPredicate<IrFunction, IrFunction> refines) {
    this.module = module;
    this.isSource = isSource;
    this.wanted = wanted;
    this.refines = refines;
  }

  /** Returns the name of the callee for each call of a function that {@code module} defines. */
  public static List<String> calledBy(IrFunction function, IrModule module) {
    return function.instructions().stream()
        .flatMap(
            each ->
                each.opcode() == Opcode.CALL && !each.call().isIndirect()
                    ? Stream.of(each.call().callee().name())
                    : UnmodelledMeaning.callee(each).stream())
        .filter(name -> module.definition(name).isPresent())
        .toList();
  }

  /**
   * Returns whether the linker may choose another body for a function that {@code module} defines.
   * Under the one definition rule that body may be less refined. A source may still be taken to run
   * this one, as it is among the choices, but a target may not.
   */
  public static boolean isReplaceable(IrModule module, String name) {
    return module
        .definition(name)
        .filter(each -> ODR.contains(each.linkage()) || isInterposable(module, each))
        .isPresent();
  }

  private static boolean isInterposable(IrModule module, IrModule.Definition function) {
    return INTERPOSABLE.contains(function.linkage())
        || (!NOT_PREEMPTABLE.matcher(module.source().line(function.line())).lookingAt()
            && SEMANTIC_INTERPOSITION.matcher(module.source().text()).find());
  }

  /** Returns the doubt with which the reader marks a function that calls {@code name}. */
  static String doubtAbout(String name) {
    return "a call to the defined function " + Names.global(name);
  }

  /** Returns the names of the functions that were inlined. */
  public Set<String> inlined() {
    return inlined;
  }

  /** Returns {@code function} with as many of its callees inlined as can be. */
  public IrFunction inlineInto(IrFunction function) {
    return inlineInto(function, List.of(function.name()));
  }

  private IrFunction inlineInto(IrFunction caller, List<String> stack) {
    if (caller.unmodelled().isPresent() || DataLayout.of(caller).isEmpty()) {
      return caller;
    }
    KnownValues values = new KnownValues(caller);
    List<Unmodelled> doubts = new ArrayList<>();
    Map<String, Optional<IrFunction>> bodies = new HashMap<>();
    int[] size = {caller.instructions().size()};
    IrFunction result =
        Inliner.inline(
            caller,
            call -> {
              String name = call.call().callee().name();
              IrFunction callee =
                  bodies.computeIfAbsent(name, unused -> body(name, stack)).orElse(null);
              if (callee == null
                  || !isInlinable(call, caller, callee)
                  || !isMovable(callee)
                  || mayLeaveDanglingPointer(callee)
                  || size[0] + callee.instructions().size() > MOST_INSTRUCTIONS) {
                return Optional.empty();
              }
              if (!CallFit.promisesNoMore(call, callee.declaration())
                  || CallFit.mayBreakTail(call, values)
                  || !keepsPromises(callee, caller.declaration().attributes())) {
                if (!isSource) {
                  return Optional.empty();
                }
                doubts.add(
                    new Unmodelled("what is promised of " + Names.global(name), call.line(), true));
              }
              size[0] += callee.instructions().size();
              inlined.add(name);
              doubts.addAll(callee.doubts());
              return Optional.of(callee);
            });
    return result.equals(caller) ? caller : withDoubts(result, doubts);
  }

  private Optional<IrFunction> body(String name, List<String> stack) {
    List<String> deeper = Stream.concat(stack.stream(), Stream.of(name)).toList();
    return Optional.of(name)
        .filter(unused -> wanted.test(name) && !stack.contains(name) && stack.size() <= MOST_DEPTH)
        .flatMap(unused -> bodyIn(module, name))
        .filter(callee -> callee.instructions().size() <= MOST_INSTRUCTIONS)
        .map(callee -> inlineInto(callee, deeper));
  }

  /** Returns a body that a call of {@code name} may run in every program, if it is modelled. */
  static Optional<IrFunction> bodyIn(IrModule module, String name) {
    return module
        .definition(name)
        .filter(callee -> callee.error().isEmpty() && !isInterposable(module, callee))
        .map(IrModule.Definition::function)
        .filter(callee -> callee.unmodelled().isEmpty());
  }

  /**
   * Returns whether the attributes of a call and of both functions let the callee's body take the
   * call's place. LLVM may fold a function that it knows by name, whatever body the module gives
   * it.
   */
  static boolean isInlinable(Instruction call, IrFunction caller, IrFunction callee) {
    FunctionAttributes ours = caller.declaration().attributes();
    FunctionAttributes theirs = callee.declaration().attributes();
    return !KnownFunctions.isCalledBy(call, caller)
        && !callee.declaration().variadic()
        && !call.metadata().carried().containsKey("type")
        && ours.carried().equals(theirs.carried())
        && (!ours.has(FunctionAttribute.MUSTPROGRESS) || theirs.has(FunctionAttribute.MUSTPROGRESS))
        && IntStream.range(0, call.operands().size())
            .noneMatch(i -> new CallAccess(call).argument(i).byval().isPresent());
  }

  private static boolean isMovable(IrFunction callee) {
    return callee.blocks().stream()
        .allMatch(
            block ->
                block.instructions().stream()
                    .allMatch(each -> isMovable(each, block.equals(callee.entry()))));
  }

  /**
   * To load from the frame of a callee that has returned is undefined. Once it is inlined, that
   * only gives poison.
   */
  private static boolean mayLeaveDanglingPointer(IrFunction callee) {
    Set<Operand> own = new HashSet<>();
    for (int known = -1; known != own.size(); ) {
      known = own.size();
      for (Instruction user : callee.instructions()) {
        boolean derives =
            user.opcode() != Opcode.LOAD
                && user.type().mayHoldPointer()
                && user.operands().stream().anyMatch(own::contains);
        if (derives || user.opcode() == Opcode.ALLOCA) {
          own.add(user.result());
        }
      }
    }
    return callee.instructions().stream()
        .anyMatch(
            user ->
                user.opcode() == Opcode.RET
                    ? user.operands().stream().anyMatch(own::contains)
                    : (user.opcode() == Opcode.STORE
                        && own.contains(user.operand(0))
                        && !own.contains(user.operand(1))));
  }

  /** A mark of {@code tail} and an alias scope speak of one activation of their own function. */
  private static boolean isMovable(Instruction instruction, boolean inEntry) {
    Set<String> metadata = instruction.metadata().carried().keySet();
    return (instruction.opcode() != Opcode.ALLOCA || inEntry)
        && !(instruction.opcode() == Opcode.CALL && new CallAccess(instruction).isTail())
        && !metadata.contains(AliasMetadata.SCOPES)
        && !metadata.contains(AliasMetadata.NOALIAS)
        && AliasMetadata.scopesOf(instruction).isEmpty()
        && AliasMetadata.declaredBy(instruction).isEmpty();
  }

  /** A function keeps its promises if it refines itself without them. */
  private boolean keepsPromises(IrFunction callee, FunctionAttributes caller) {
    Declaration full = callee.declaration();
    FunctionAttributes own = full.attributes();
    FunctionAttributes inherited =
        new FunctionAttributes(
            own.modelled().stream()
                .filter(
                    each ->
                        each == FunctionAttribute.NOBUILTIN
                            || (INHERITED.contains(each) && caller.has(each)))
                .collect(Collectors.toSet()),
            own.withMemory(MemoryEffects.UNKNOWN).promises().stream()
                .filter(each -> each.equals(own.convention()) || caller.promises().contains(each))
                .toList(),
            own.carried());
    Declaration bare =
        new Declaration(
            full.name(),
            full.returnType(),
            ofValue(full.result()),
            full.parameters().stream()
                .map(each -> new Parameter(each.name(), each.type(), ofValue(each.attributes())))
                .toList(),
            false,
            inherited);
    return bare.equals(full)
        || kept.computeIfAbsent(
            List.of(bare, callee.blocks()),
            unused -> refines.test(callee.withDeclaration(bare), callee));
  }

  /** Returns the attributes that inlining keeps, and those that say how a value is passed. */
  private static ValueAttributes ofValue(ValueAttributes all) {
    return new ValueAttributes(
        all.noundef(),
        all.ranges(),
        false,
        all.others().stream()
            .filter(
                word ->
                    word.matches("nonnull|align .*|dereferenceable.*|signext|zeroext|inreg|sret"))
            .toList(),
        all.nofpclass(),
        all.pointee());
  }

  /** Adds the callees' doubts, and drops those about calls that are gone. */
  private IrFunction withDoubts(IrFunction function, List<Unmodelled> added) {
    Set<String> gone = new HashSet<>();
    inlined.forEach(name -> gone.add(doubtAbout(name)));
    calledBy(function, module).forEach(name -> gone.remove(doubtAbout(name)));
    List<Unmodelled> doubts =
        Stream.concat(function.doubts().stream(), added.stream())
            .filter(doubt -> !gone.contains(doubt.construct()))
            .distinct()
            .toList();
    return withOnlyDoubts(function, doubts);
  }

  static IrFunction withOnlyDoubts(IrFunction function, List<Unmodelled> doubts) {
    return new IrFunction(
            function.declaration(),
            function.blocks(),
            function.bigEndian(),
            doubts,
            function.line(),
            function.triple(),
            function.dataLayout())
        .withGlobals(function.globals().values());
  }
}
