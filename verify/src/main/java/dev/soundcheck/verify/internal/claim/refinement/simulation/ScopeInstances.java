package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells the instances of alias scopes apart. Each execution of {@code
 * llvm.experimental.noalias.scope.decl} starts a new instance, and only accesses of one instance
 * promise anything of each other.
 *
 * <p>A side holds the latest instance of each scope as a register. The source gives each instance a
 * label of its own. The target takes one of those labels, by a guess that survives the renaming
 * which unrolling does. Accesses are then compared with labels in place of their scopes.
 */
final class ScopeInstances {
  private static final Type LABEL = new Type.Int(16);
  private static final String PREFIX = "\0scope ";

  private record Instance(AliasMetadata.Scope scope, Path path, Scalar label) {}

  private final Context context;
  private final Set<AliasMetadata.Scope> unique;
  private final Map<Object, List<Instance>> unclaimed = new HashMap<>();
  private final Map<String, String> domains = new HashMap<>();
  private int count;

  ScopeInstances(Context context, Side source, Side target) {
    this.context = context;
    this.unique = declaredOnce(source);
    unique.retainAll(declaredOnce(target));
    requireOneLabelForEachInstance(target);
  }

  /**
   * A scope that no loop declares has one instance, even before its declaration or after a second.
   */
  private void requireOneLabelForEachInstance(Side target) {
    Set<AliasMetadata.Scope> repeated = new HashSet<>();
    List<AliasMetadata.Scope> declared = new ArrayList<>();
    for (Block block : target.function().blocks()) {
      boolean isInLoop = target.scope().forest().loopOf(block.label()).isPresent();
      block
          .instructions()
          .forEach(each -> (isInLoop ? repeated : declared).addAll(AliasMetadata.declaredBy(each)));
    }
    Set<Register> early = target.liveAt(target.function().entry().label());
    for (AliasMetadata.Scope scope : declared) {
      if (!unique.contains(scope)
          && !repeated.contains(scope)
          && (Collections.frequency(declared, scope) > 1 || early.contains(registerOf(scope)))) {
        throw new Unprovable("an alias scope is declared twice, or after it is used");
      }
    }
  }

  /** Returns the scopes that have one instance, which can go by its name. */
  private static Set<AliasMetadata.Scope> declaredOnce(Side side) {
    Map<AliasMetadata.Scope, Boolean> once = new HashMap<>();
    for (Block block : side.function().blocks()) {
      boolean repeats =
          side.scope().forest().loopOf(block.label()).isPresent()
              || !side.scope().forest().isReducible();
      block
          .instructions()
          .forEach(
              each ->
                  AliasMetadata.declaredBy(each)
                      .forEach(scope -> once.merge(scope, !repeats, (a, b) -> false)));
    }
    once.values().removeIf(isOnce -> !isOnce);
    return new HashSet<>(once.keySet());
  }

  static Register registerOf(AliasMetadata.Scope scope) {
    return new Register(PREFIX + scope.name(), LABEL);
  }

  static boolean isInstance(Register register) {
    return register.name().startsWith(PREFIX);
  }

  /** Returns the label of a scope that has not been declared. */
  List<Scalar> initial(Register instance) {
    return List.of(
        context.stable(
            context.symbols.variable(instance, LABEL.width()), context.terms.bool(false)));
  }

  /** Returns the label of a new instance. */
  List<Scalar> declare(Checks checks, AliasMetadata.Scope scope) {
    if (unique.contains(scope)) {
      return initial(registerOf(scope));
    }
    List<Instance> known = unclaimed.computeIfAbsent(checks.era(), unused -> new ArrayList<>());
    Optional<Instance> likest =
        known.stream()
            .filter(each -> !checks.side().isSource() && checks.path().and(each.path()).isPresent())
            .filter(
                each ->
                    domains
                        .getOrDefault(scope.domain(), each.scope().domain())
                        .equals(each.scope().domain()))
            .max(Comparator.comparingInt(each -> likeness(each.scope(), scope)));
    if (likest.isPresent()) {
      known.remove(likest.get());
      domainOf(scope.domain(), likest.get().scope().domain());
      return List.of(likest.get().label());
    }
    Scalar label =
        context.stable(
            context.symbols.variable(List.of(PREFIX, checks.era(), count++), LABEL.width()),
            context.terms.bool(false));
    if (checks.side().isSource()) {
      known.add(new Instance(scope, checks.path(), label));
    }
    return List.of(label);
  }

  /**
   * A copy of a scope has the original's name with a suffix, and the reader numbers equal names.
   */
  private static int likeness(AliasMetadata.Scope original, AliasMetadata.Scope copy) {
    String stem = original.name().replaceFirst("\\.\\d+$", "");
    return copy.name().startsWith(stem) ? stem.length() : 0;
  }

  /** Returns the source's domain for one of the target's. No two may get the same. */
  private String domainOf(String theirs, String guess) {
    if (!domains.containsKey(theirs)) {
      domains.put(theirs, domains.containsValue(guess) ? "\0" + theirs : guess);
    }
    return Objects.requireNonNull(domains.get(theirs));
  }

  /** Returns an instruction with the labels of the latest instances in place of its scopes. */
  Instruction labelled(Side side, Instruction instruction, Map<Register, List<Scalar>> registers) {
    // An access that excludes itself is defined, but two of the target that it covered would not
    // be.
    if (side.isSource()
        && !AliasMetadata.scopesOf(instruction).isEmpty()
        && AliasMetadata.excludesItself(instruction)) {
      return AliasMetadata.withoutScopes(instruction);
    }
    return AliasMetadata.withScopes(
        instruction,
        scope ->
            new AliasMetadata.Scope(
                Integer.toString(
                    Objects.requireNonNull(registers.get(registerOf(scope))).get(0).bits().id()),
                side.isSource() ? scope.domain() : domainOf(scope.domain(), scope.domain())));
  }

  /**
   * Returns tags without their scopes, if any of those may have another instance in each iteration.
   */
  Instruction acrossIterations(Instruction tags, int born) {
    if (AliasMetadata.scopesOf(tags).isEmpty()) {
      return tags;
    }
    Set<String> lasting =
        context
            .symbols
            .bornBefore(born)
            .map(variable -> Integer.toString(variable.id()))
            .collect(Collectors.toSet());
    return AliasMetadata.scopesOf(tags).stream().allMatch(scope -> lasting.contains(scope.name()))
        ? tags
        : AliasMetadata.withoutScopes(tags);
  }
}
