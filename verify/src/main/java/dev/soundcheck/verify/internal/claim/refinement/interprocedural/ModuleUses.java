package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.internal.Linkages;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.internal.claim.refinement.attributes.DefUse;
import dev.soundcheck.verify.internal.claim.refinement.attributes.PointerUses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a whole module uses its local functions and variables.
 *
 * <p>The reader keeps no initializer of a variable, no metadata and no operand that it does not
 * model, and any of these may hold an address. So the uses that are found count as all only if they
 * are as many as the mentions of the name in the module's text.
 */
final class ModuleUses {
  private static final Pattern TOKEN =
      Pattern.compile("@(?:\"([^\"]*+)\"|([-\\w.$]++))|\"[^\"]*+\"|;[^\\n]*+|/\\*(?s:.*?)\\*/");

  /** A direct call whose type and convention are its callee's. */
  record Site(IrFunction caller, String block, Instruction call, boolean isResultUsed) {}

  private final IrModule module;
  private final Map<String, Integer> mentions = new HashMap<>();
  private final Map<String, List<Site>> sites = new HashMap<>();
  private final Map<String, Integer> accesses = new HashMap<>();

  ModuleUses(IrModule module) {
    this.module = module;
    for (Matcher token = TOKEN.matcher(module.source().text()); token.find(); ) {
      if (token.group().startsWith("@")) {
        mentions.merge(
            token.group(1) == null ? token.group(2) : Names.unescaped(token.group(1)),
            1,
            Integer::sum);
      }
    }
    for (IrModule.Definition definition : module.definitions()) {
      if (definition.error().isEmpty()) {
        note(definition.function());
      }
    }
  }

  private void note(IrFunction function) {
    DefUse values = new DefUse(function);
    boolean isModelled = function.unmodelled().isEmpty();
    Map<Operand, Boolean> isOnlyAccessed = new HashMap<>();
    for (Block block : function.blocks()) {
      for (Instruction call : block.instructions()) {
        if (Calls.isPlain(call)) {
          boolean isUsed = call.hasResult() && !values.users(call.result()).isEmpty();
          sites
              .computeIfAbsent(Calls.callee(call), unused -> new ArrayList<>())
              .add(new Site(function, block.label(), call, isUsed));
        }
      }
    }
    for (Instruction instruction : function.instructions()) {
      for (Operand operand : instruction.operands()) {
        Operand base =
            operand instanceof Operand.Expression constant
                    && constant.operation().opcode() == Opcode.GEP
                ? constant.operation().operand(0)
                : operand;
        if (isModelled
            && base instanceof Operand.Address address
            && isOnlyAccessed.computeIfAbsent(
                operand, pointer -> new PointerUses(values, pointer).isOnlyAccessed())) {
          accesses.merge(address.global(), 1, Integer::sum);
        }
      }
    }
  }

  /** Returns the calls of a function, if it is local, is called, and is used in no other way. */
  Optional<List<Site>> allCalls(String name) {
    List<Site> calls = sites.getOrDefault(name, List.of());
    return module
        .definition(name)
        .filter(
            callee ->
                Linkages.isLocal(callee.linkage())
                    && !calls.isEmpty()
                    && areAll(calls.size(), name))
        .map(unused -> calls);
  }

  /** Returns whether a variable is local, and no code can learn its address. */
  boolean hidesAddressOf(Global variable) {
    return Linkages.isLocal(variable.linkage())
        && areAll(accesses.getOrDefault(variable.name(), 0), variable.name());
  }

  boolean mentions(String name) {
    return mentions.containsKey(name);
  }

  /** One mention is the definition. A number has several spellings. */
  private boolean areAll(int uses, String name) {
    return !name.matches("\\d+") && mentions.getOrDefault(name, 0) == uses + 1;
  }
}
