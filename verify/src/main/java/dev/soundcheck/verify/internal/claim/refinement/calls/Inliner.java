package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryIntrinsic;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replaces calls by the bodies of their callees.
 *
 * <p>What the call and the callee promise of a value, such as {@code noundef}, {@code range} or
 * {@code dereferenceable}, is kept. What they promise of the callee's behaviour, such as {@code
 * readonly} or {@code nounwind}, is dropped: whoever supplies a body answers for that.
 */
final class Inliner {
  private final IrFunction caller;
  private final DataLayout layout;
  private final Set<String> prefixes = new HashSet<>();
  private final Map<String, Global> globals;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Instruction> pending = new ArrayList<>();
  private String label = "";
  private String prefix = "";
  private int line;
  private int sites;

  /** The allocas that go to the caller's entry block, or null if each stays where its call was. */
  private final @Nullable List<Instruction> hoisted;

  private Inliner(IrFunction caller, boolean hoists) {
    this.hoisted = hoists ? new ArrayList<>() : null;
    this.caller = caller;
    this.layout = DataLayout.of(caller).orElseGet(() -> DataLayout.parse(""));
    this.globals = new HashMap<>(caller.globals());
    caller.parameters().forEach(parameter -> reserve(parameter.name()));
    caller.blocks().forEach(block -> reserve(block.label()));
    caller.instructions().forEach(instruction -> reserve(instruction.name()));
  }

  /**
   * Inlines one level of calls. Returns {@code caller} itself if {@code bodies} has none for it.
   *
   * @param bodies gives for a call a function with a parameter for each operand, and with its
   *     allocas in its entry block
   */
  static IrFunction inline(IrFunction caller, Function<Instruction, Optional<IrFunction>> bodies) {
    return new Inliner(caller, false).rewrite(bodies);
  }

  /**
   * As {@link #inline}, but as LLVM does it: a callee's allocas, which must have constant sizes,
   * move to the entry block, and lifetime markers take their place. Each call then gets the same
   * addresses, which is one of the choices that the caller had.
   */
  static IrFunction inlineAsLlvm(
      IrFunction caller, Function<Instruction, Optional<IrFunction>> bodies) {
    return new Inliner(caller, true).rewrite(bodies);
  }

  /** Notes each prefix that would make a name such as this one. */
  private void reserve(String name) {
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      prefixes.add(name.substring(0, dot + 1));
    }
  }

  private IrFunction rewrite(Function<Instruction, Optional<IrFunction>> bodies) {
    Map<String, String> lastPart = new HashMap<>();
    for (Block block : caller.blocks()) {
      label = block.label();
      for (Instruction instruction : block.instructions()) {
        Optional<IrFunction> body =
            instruction.opcode() == Opcode.CALL ? bodies.apply(instruction) : Optional.empty();
        body.ifPresentOrElse(found -> expand(instruction, found), () -> pending.add(instruction));
      }
      lastPart.put(block.label(), label);
      startBlock("");
    }
    if (sites == 0) {
      return caller;
    }
    if (hoisted != null) {
      hoisted.addAll(blocks.get(0).instructions());
      blocks.set(0, new Block(blocks.get(0).label(), hoisted));
    }
    // Only the caller's own phis stand in blocks that keep their labels.
    blocks.replaceAll(
        block ->
            lastPart.containsKey(block.label())
                ? new Block(
                    block.label(),
                    block.instructions().stream()
                        .map(i -> i.opcode() == Opcode.PHI ? relabel(i, lastPart::get) : i)
                        .toList())
                : block);
    return caller.withBlocks(blocks).withGlobals(globals.values());
  }

  private void expand(Instruction call, IrFunction callee) {
    line = call.line();
    choosePrefix(callee);
    callee.globals().forEach(globals::putIfAbsent);
    Map<Operand, Operand> arguments = new HashMap<>();
    for (Parameter parameter : callee.parameters()) {
      int index = arguments.size();
      List<ValueAttributes> promises = new ArrayList<>(call.operandAttributes(index));
      promises.add(parameter.attributes());
      arguments.put(
          parameter.register(), constrain(call.operand(index), promises, "argument" + index));
    }
    List<Operand> results = new ArrayList<>();
    List<String> returning = new ArrayList<>();
    String after = prefix + "after";
    pending.add(jump(local(callee.entry().label())));
    for (Block block : callee.blocks()) {
      startBlock(local(block.label()));
      for (Instruction instruction : block.instructions()) {
        Instruction copy = copy(instruction, arguments);
        if (copy.opcode() == Opcode.RET) {
          results.addAll(copy.operands());
          returning.add(label);
        }
        if (hoisted == null || copy.opcode() != Opcode.ALLOCA) {
          pending.add(copy.opcode() == Opcode.RET ? jump(after) : copy);
        } else {
          hoisted.add(copy);
          if (!Locals.startsDead(callee, instruction)) {
            mark(MemoryIntrinsic.LIFETIME_START, copy.result());
          }
        }
      }
    }
    startBlock(after);
    if (call.hasResult() || !results.isEmpty()) {
      receive(call, callee, results, returning);
    }
    for (Instruction instruction : callee.entry().instructions()) {
      if (instruction.opcode() == Opcode.ALLOCA
          && (hoisted == null || !Locals.startsDead(callee, instruction))) {
        mark(MemoryIntrinsic.LIFETIME_END, new Register(local(instruction.name()), Type.POINTER));
      }
    }
  }

  private void choosePrefix(IrFunction callee) {
    String stem = callee.name().replaceAll("^libc\\.|[^\\w]", "");
    do {
      prefix = (stem.matches("[a-zA-Z_].*") ? stem : "call") + "." + ++sites + ".";
    } while (!prefixes.add(prefix));
  }

  /** The last instruction that this adds has the call's name. */
  private void receive(
      Instruction call, IrFunction callee, List<Operand> results, List<String> returning) {
    String name = prefix + "result";
    // The phi of a callee that never returns would have no operand.
    Instruction merged =
        results.isEmpty()
            ? Instruction.of(Opcode.FREEZE, name, call.type(), Constant.poison(call.type()))
            : Instruction.of(Opcode.PHI, name, call.type())
                .withOperands(results)
                .withDetail(new Detail.Labels(returning))
                .withFlags(call.flags());
    List<ValueAttributes> promises = new ArrayList<>(call.resultAttributes());
    promises.add(callee.declaration().result());
    Operand checked = constrain(add(merged), promises, "returned");
    if (call.hasResult()) {
      pending.replaceAll(
          each ->
              each.result().equals(checked)
                  ? each.withName(call.name())
                  : each.withOperands(
                      each.operands().stream()
                          .map(operand -> operand.equals(checked) ? call.result() : operand)
                          .toList()));
    }
  }

  /** Passes a value through intrinsics that return it, and that carry the promises. */
  private Operand constrain(Operand value, List<ValueAttributes> promises, String name) {
    Operand result = value;
    int count = 0;
    for (ValueAttributes promised : promises) {
      if (promised.excludesValues()) {
        ValueAttributes limits =
            new ValueAttributes(false, promised.ranges(), false, List.of(), promised.nofpclass());
        result = add(identity(result, limits, prefix + name + "." + count++));
      }
    }
    List<String> words = pointerPromises(promises);
    if (!words.isEmpty()) {
      ValueAttributes limits = new ValueAttributes(false, List.of(), false, words);
      result = add(identity(result, limits, prefix + name));
    }
    boolean isImplied = PointerAttributes.of(promises).impliesNoundef();
    if (promises.stream().anyMatch(ValueAttributes::noundef)
        && !isImplied
        && !(result instanceof Operand.Address)) {
      add(noundef(result));
    }
    return result;
  }

  /** Returns the strongest of each promise that says what a pointer is. */
  private List<String> pointerPromises(List<ValueAttributes> promises) {
    PointerAttributes all = PointerAttributes.of(promises);
    long bytes = all.dereferenceable(layout);
    List<String> words = new ArrayList<>();
    if (all.alignment() > 1) {
      words.add("align " + all.alignment());
    }
    if (bytes > 0) {
      words.add("dereferenceable(" + bytes + ")");
    }
    if (all.dereferenceableOrNull() > 0) {
      words.add("dereferenceable_or_null(" + all.dereferenceableOrNull() + ")");
    }
    if (all.has("nonnull")) {
      words.add("nonnull");
    }
    return words;
  }

  /** Returns an instruction that is undefined if {@code value} is undef or poison. */
  static Instruction noundef(Operand value) {
    return Instruction.of(Opcode.ASSUME, "", Type.VOID, Constant.of(Type.I1, 1), value)
        .withDetail(new Detail.Bundles(List.of("noundef"), List.of(1)));
  }

  private Instruction identity(Operand value, ValueAttributes promised, String name) {
    Type type = value.type();
    Instruction copy;
    if (Pointers.isPointers(type)) {
      Type mask = Type.like(type, layout.indexBits(0));
      copy = Instruction.of(Opcode.PTRMASK, name, type, value, Constant.of(mask, -1));
    } else if (Floats.occurIn(type)) {
      copy = Instruction.of(Opcode.COPYSIGN, name, type, value, value);
    } else {
      copy = Instruction.of(Opcode.UMAX, name, type, value, Constant.of(type, 0));
    }
    // Only metadata can hold several ranges.
    if (promised.ranges().size() > 1) {
      return copy.withMetadata(new Metadata(promised, List.of(), false));
    }
    List<Parameter> parameters =
        copy.operands().stream().map(operand -> Parameter.of("", operand.type())).toList();
    return copy.withDetail(
        new Detail.Call(
            Declaration.of(copy.opcode().mnemonic(), type, parameters),
            promised,
            List.of(ValueAttributes.NONE, ValueAttributes.NONE),
            FunctionAttributes.NONE));
  }

  private void mark(MemoryIntrinsic kind, Operand alloca) {
    Declaration marker = kind.declaration(Type.VOID, List.of(alloca)).orElseThrow();
    add(Instruction.of(Opcode.CALL, "", Type.VOID, alloca).withDetail(Detail.Call.to(marker)));
  }

  private Instruction copy(Instruction instruction, Map<Operand, Operand> arguments) {
    List<Operand> operands = new ArrayList<>(instruction.operands());
    operands.replaceAll(
        operand ->
            operand instanceof Register register
                ? arguments.getOrDefault(
                    register, new Register(local(register.name()), register.type()))
                : operand);
    return atLine(
        relabel(instruction, this::local)
            .withName(instruction.hasResult() ? local(instruction.name()) : "")
            .withOperands(operands));
  }

  /** Renames the blocks that a terminator or a phi names. */
  static Instruction relabel(Instruction instruction, UnaryOperator<String> rename) {
    return instruction.detail() instanceof Detail.Labels labels
        ? instruction.withDetail(new Detail.Labels(labels.names().stream().map(rename).toList()))
        : instruction;
  }

  /** The underscore keeps a callee's names apart from those that this class makes. */
  private String local(String name) {
    return prefix + "_" + name;
  }

  private Instruction jump(String to) {
    return atLine(
        Instruction.of(Opcode.BR, "", Type.VOID).withDetail(new Detail.Labels(List.of(to))));
  }

  private Operand add(Instruction instruction) {
    pending.add(atLine(instruction));
    return instruction.result();
  }

  private Instruction atLine(Instruction i) {
    return new Instruction(
        i.opcode(), i.name(), i.type(), i.operands(), i.flags(), i.detail(), i.metadata(), line);
  }

  private void startBlock(String next) {
    blocks.add(new Block(label, pending));
    pending.clear();
    label = next;
  }
}
