package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Linkages;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.verify.internal.claim.refinement.calls.DefinedCallees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Two versions of a module, which restate a pair of their functions so that it can be judged alone.
 * A proof of the restated pair counts, given that each callee that changed is refined too. A
 * witness against it does not. Many threads may share an instance.
 */
public final class ModuleChange {
  /** A source and its target. */
  public record Pair(IrFunction source, IrFunction target) {}

  private final IrModule before;
  private final IrModule after;
  private final boolean isWhole;
  private final Predicate<String> isChecked;

  /** What each deleted constant is taken to be merged into. All functions must agree on that. */
  private final Map<String, String> survivors = new ConcurrentHashMap<>();

  private @Nullable ModuleUses oldUses;
  private @Nullable ModuleUses newUses;

  /**
   * Relates two modules.
   *
   * @param isWhole whether they show every use of their local names
   * @param isChecked whether the two definitions of a name get a verdict of their own in this run
   */
  public ModuleChange(
      IrModule before, IrModule after, boolean isWhole, Predicate<String> isChecked) {
    this.before = before;
    this.after = after;
    this.isWhole = isWhole;
    this.isChecked = isChecked;
  }

  public IrModule before() {
    return before;
  }

  public IrModule after() {
    return after;
  }

  public boolean isChecked(String name) {
    return isChecked.test(name);
  }

  /** Returns the pair restated, unless the modules change nothing about it. */
  public Optional<Pair> restate(IrFunction source, IrFunction target) {
    if (before.equals(after) || !source.name().equals(target.name())) {
      return Optional.empty();
    }
    Pair pair = withOwnInterface(new Pair(source, target));
    for (String callee : new TreeSet<>(DefinedCallees.calledBy(source, before))) {
      pair = withCallee(pair, callee);
    }
    pair = isWhole ? withGlobals(pair) : pair;
    return SameCode.in(pair.source(), source) && SameCode.in(pair.target(), target)
        ? Optional.empty()
        : Optional.of(pair);
  }

  /** A local function that is only ever called needs to suit only its calls. */
  private Pair withOwnInterface(Pair pair) {
    InterfaceChange change = change(pair.source().name()).orElse(null);
    if (change == null
        || calls(pair.source().name(), this::oldUses).isEmpty()
        || calls(pair.source().name(), this::newUses).isEmpty()) {
      return pair;
    }
    IrFunction target = change.ownTarget(pair.target());
    return new Pair(
        new KnownArguments(oldUses()).applyTo(change.ownSource(pair.source()), target), target);
  }

  private Pair withCallee(Pair pair, String name) {
    InterfaceChange change = isChecked(name) ? change(name).orElse(null) : null;
    if (change == null) {
      return pair;
    }
    Pair restated = withCallee(pair, name, change);
    // The linker may choose a body that keeps none of the new attributes.
    return restated.equals(pair)
            || DefinedCallees.isReplaceable(before, name)
            || DefinedCallees.isReplaceable(after, name)
        ? pair
        : restated;
  }

  private static Pair withCallee(Pair pair, String name, InterfaceChange change) {
    IrFunction source = withConstantResult(pair, change.old());
    if (change.dropsResult()
        && Calls.of(source, name).anyMatch(call -> Calls.uses(source, call.result()))) {
      return pair;
    }
    Set<Integer> poisoned = new HashSet<>();
    for (int i = 0; i < change.kept().size(); i++) {
      int position = i;
      if (Calls.of(pair.target(), name).findAny().isPresent()
          && Calls.of(pair.target(), name).allMatch(call -> isArbitrary(call.operand(position)))
          && change.isIgnored(change.kept().get(i))) {
        poisoned.add(i);
      }
    }
    if (poisoned.isEmpty()
        && !change.dropsResult()
        && change.old().declaration().equals(change.now().declaration())) {
      return new Pair(source, pair.target());
    }
    return new Pair(
        Calls.mapCalls(source, name, call -> withPoison(change.sourceCall(call), poisoned)),
        Calls.mapCalls(pair.target(), name, change::targetCall));
  }

  private static boolean isArbitrary(Operand operand) {
    return operand.type().isModelled()
        && (operand.equals(Constant.poison(operand.type()))
            || operand.equals(Constant.undef(operand.type())));
  }

  private static Instruction withPoison(Instruction call, Set<Integer> positions) {
    List<Operand> operands = new ArrayList<>(call.operands());
    List<ValueAttributes> arguments = new ArrayList<>(call.call().arguments());
    for (int position : positions) {
      operands.set(position, Constant.poison(operands.get(position).type()));
      arguments.set(position, InterfaceChange.passing(arguments.get(position)));
    }
    Detail.Call site = call.call();
    return call.withOperands(operands)
        .withDetail(new Detail.Call(site.callee(), site.result(), arguments, site.attributes()));
  }

  /**
   * Where the target ignores what a callee returns, and that is one constant, the source uses the
   * constant.
   */
  private static IrFunction withConstantResult(Pair pair, IrFunction callee) {
    Set<Operand> results = new HashSet<>();
    callee.instructions().stream()
        .filter(each -> each.opcode() == Opcode.RET)
        .forEach(each -> results.addAll(each.operands()));
    if (results.size() != 1
        || !results.stream().allMatch(Calls::isDefinedConstant)
        || callee.unmodelled().isPresent()
        || Calls.of(pair.target(), callee.name())
            .anyMatch(call -> call.hasResult() && Calls.uses(pair.target(), call.result()))) {
      return pair.source();
    }
    Map<Operand, Operand> constants = new HashMap<>();
    Calls.of(pair.source(), callee.name())
        .forEach(call -> constants.put(call.result(), results.iterator().next()));
    return Calls.substitute(pair.source(), constants);
  }

  /**
   * A constant whose address has no meaning may be merged into an equal one. And a variable's
   * address has no meaning if no code can learn it.
   */
  private Pair withGlobals(Pair pair) {
    Map<String, Global> ours = new HashMap<>(pair.source().globals());
    Map<String, Global> theirs = new HashMap<>(pair.target().globals());
    Map<Operand, Operand> merged = new HashMap<>();
    for (Global old : pair.source().globals().values()) {
      Global now = pair.target().globals().get(old.name());
      if (now == null
          && old.constant()
          && old.unnamedAddress()
          && Linkages.isLocal(old.linkage())
          && !newUses().mentions(old.name())) {
        pair.target().globals().values().stream()
            .filter(
                other ->
                    other.constant()
                        && other.threadLocal() == old.threadLocal()
                        && other.isDefinitive()
                        && other.initializer().equals(old.initializer())
                        && other.alignment() >= old.alignment()
                        && old.alignment() > 0)
            .filter(other -> oldUses().mentions(other.name()))
            .findFirst()
            .filter(
                other ->
                    survivors
                        .computeIfAbsent(old.name(), unused -> other.name())
                        .equals(other.name()))
            .ifPresent(
                other -> {
                  merged.put(new Operand.Address(old.name()), new Operand.Address(other.name()));
                  ours.putIfAbsent(other.name(), other);
                });
      } else if (now != null
          && now.function().isEmpty()
          && now.unnamedAddress()
          && !old.unnamedAddress()
          && newUses().hidesAddressOf(now)) {
        theirs.put(
            now.name(),
            new Global(
                now.name(),
                now.type(),
                now.linkage(),
                now.constant(),
                false,
                now.threadLocal(),
                now.alignment(),
                now.initializer(),
                now.function()));
      }
    }
    return new Pair(
        Calls.substitute(pair.source(), merged).withGlobals(ours.values()),
        pair.target().withGlobals(theirs.values()));
  }

  private Optional<InterfaceChange> change(String name) {
    Optional<IrFunction> old = valid(before, name);
    Optional<IrFunction> now = valid(after, name);
    return old.isEmpty() || now.isEmpty()
        ? Optional.empty()
        : InterfaceChange.of(
            old.get(),
            now.get(),
            calls(name, this::oldUses).flatMap(unused -> calls(name, this::newUses)));
  }

  private static Optional<IrFunction> valid(IrModule module, String name) {
    return module
        .definition(name)
        .filter(definition -> definition.error().isEmpty())
        .map(IrModule.Definition::function);
  }

  private Optional<List<ModuleUses.Site>> calls(String name, Supplier<ModuleUses> uses) {
    boolean isLocal =
        before.definition(name).filter(callee -> Linkages.isLocal(callee.linkage())).isPresent();
    return isWhole && isLocal ? uses.get().allCalls(name) : Optional.empty();
  }

  private synchronized ModuleUses oldUses() {
    oldUses = oldUses == null ? new ModuleUses(before) : oldUses;
    return oldUses;
  }

  private synchronized ModuleUses newUses() {
    newUses = newUses == null ? new ModuleUses(after) : newUses;
    return newUses;
  }
}
