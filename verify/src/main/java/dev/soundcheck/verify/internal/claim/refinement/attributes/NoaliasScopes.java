package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.AliasMetadata.Scope;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Restates what holds for one activation of a function as alias scopes, so that it still holds once
 * the body is inlined: the {@code noalias} parameters, as in LLVM's {@code AddAliasScopeMetadata},
 * and the scopes that the body has already. Each scope gets a name of its own for the call, and a
 * new instance whenever the body is entered.
 */
public final class NoaliasScopes {
  private final IrFunction callee;
  private final Instruction call;
  private final DefUse values;
  private final String suffix;
  private final Map<Operand, Scope> ofParameters = new LinkedHashMap<>();
  private final Map<Operand, PointerUses> uses = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();

  private NoaliasScopes(IrFunction callee, Instruction call, int site) {
    this.call = call;
    this.callee = callee;
    this.values = new DefUse(callee);
    // The reader's own numbers for equal names have no leading zero.
    this.suffix = ".0" + site + "0";
    String stem = callee.name().replaceAll("[^\\w.]", "_");
    for (Parameter parameter : callee.parameters()) {
      if (parameter.type().equals(Type.POINTER) && PointerAttributes.of(parameter).has("noalias")) {
        String name =
            parameter.name().matches("[a-zA-Z_][\\w.]*")
                ? "%" + parameter.name()
                : "argument " + callee.parameters().indexOf(parameter);
        ofParameters.put(
            parameter.register(),
            new Scope(fresh("parameter " + name, stem + ": " + name), fresh("parameters", stem)));
        uses.put(parameter.register(), new PointerUses(values, parameter.register()));
      }
    }
  }

  /**
   * Returns the callee with such scopes, and with those of the call, which hold for all that it
   * does.
   *
   * @param site a number that no other call that is inlined into the same function has
   */
  public static IrFunction addTo(IrFunction callee, Instruction call, int site) {
    return new NoaliasScopes(callee, call, site).rewrite();
  }

  private IrFunction rewrite() {
    Set<Scope> undeclared = new LinkedHashSet<>();
    callee.instructions().forEach(each -> undeclared.addAll(AliasMetadata.scopesOf(each)));
    callee
        .instructions()
        .forEach(each -> AliasMetadata.declaredBy(each).forEach(undeclared::remove));
    List<Instruction> instructions = new ArrayList<>();
    Stream.concat(ofParameters.values().stream(), undeclared.stream().map(this::copy))
        .forEach(scope -> instructions.add(AliasMetadata.declaration(list(Stream.of(scope)))));
    List<Block> blocks = new ArrayList<>();
    for (Block block : callee.blocks()) {
      block.instructions().forEach(each -> instructions.add(rewrite(each)));
      blocks.add(new Block(block.label(), instructions));
      instructions.clear();
    }
    return callee.withBlocks(blocks);
  }

  private Instruction rewrite(Instruction instruction) {
    List<Scope> declared = AliasMetadata.declaredBy(instruction);
    if (!declared.isEmpty()) {
      return AliasMetadata.declaration(list(declared.stream().map(this::copy)));
    }
    Instruction bare = AliasMetadata.withoutScopes(instruction);
    Map<String, String> carried = new HashMap<>(bare.metadata().carried());
    carried.keySet().removeAll(List.of(AliasMetadata.SCOPES, AliasMetadata.NOALIAS));
    for (String kind : List.of(AliasMetadata.SCOPES, AliasMetadata.NOALIAS)) {
      List<Scope> scopes =
          new ArrayList<>(
              AliasMetadata.listed(instruction, kind).stream().map(this::copy).toList());
      scopes.addAll(
          kind.equals(AliasMetadata.SCOPES) ? basedOn(instruction) : apartFrom(instruction));
      if (instruction.detail() instanceof Detail.Access || instruction.opcode() == Opcode.CALL) {
        scopes.addAll(AliasMetadata.listed(call, kind));
      }
      if (!scopes.isEmpty()) {
        carried.put(AliasMetadata.repeated(kind), list(scopes.stream()));
      }
    }
    Metadata old = instruction.metadata();
    return instruction.withMetadata(
        new Metadata(old.result(), old.branchWeights(), old.mustProgress(), carried));
  }

  /**
   * Returns the scopes of the parameters that an instruction accesses through, if it accesses
   * nothing else.
   */
  private List<Scope> basedOn(Instruction instruction) {
    if (instruction.opcode() == Opcode.CALL && CallAccess.followsEvents(instruction.call())) {
      return List.of();
    }
    List<Operand> objects =
        addresses(instruction)
            .flatMap(pointer -> values.underlyingObjects(pointer).stream())
            .toList();
    return ofParameters.keySet().containsAll(objects)
        ? objects.stream().map(ofParameters::get).toList()
        : List.of();
  }

  /**
   * Returns the scopes of the parameters on which nothing that an instruction accesses can be
   * based.
   */
  private List<Scope> apartFrom(Instruction instruction) {
    List<Scope> scopes = new ArrayList<>();
    if (instruction.detail() instanceof Detail.Access || instruction.opcode() == Opcode.CALL) {
      ofParameters.forEach(
          (parameter, scope) -> {
            PointerUses known = Objects.requireNonNull(uses.get(parameter));
            if (known.escapes().isEmpty()
                && addresses(instruction).noneMatch(known.derived()::contains)) {
              scopes.add(scope);
            }
          });
    }
    return scopes;
  }

  private static Stream<Operand> addresses(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOAD -> Stream.of(instruction.operand(0));
      case STORE -> Stream.of(instruction.operand(1));
      case CALL ->
          instruction.operands().stream().filter(operand -> operand.type().mayHoldPointer());
      default -> Stream.empty();
    };
  }

  private Scope copy(Scope scope) {
    return new Scope(
        fresh("scope " + scope, scope.name()), fresh("domain " + scope.domain(), scope.domain()));
  }

  /**
   * Returns a name for {@code key} that starts as {@code like} does, by which a prover pairs
   * scopes.
   */
  private String fresh(String key, String like) {
    String name =
        like.replaceFirst("\\.\\d+$", "")
            + suffix
            + String.format(Locale.ROOT, "%07d", names.size());
    return names.computeIfAbsent(key, unused -> name);
  }

  private static String list(Stream<Scope> scopes) {
    return AliasMetadata.list(scopes.map(AliasMetadata::node).toList());
  }
}
