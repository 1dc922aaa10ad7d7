package dev.soundcheck.llvm;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.Lexer.Kind;
import dev.soundcheck.llvm.SourceSpans.Place;
import dev.soundcheck.llvm.SourceSpans.Span;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Writes an edited function from the text of the original.
 *
 * <p>An instruction is traced to its original by its line and name. If only its operands changed,
 * the text is kept and they are patched, so that whatever the IR does not hold stays as written.
 * Otherwise it is printed afresh, and inherits only attachments that promise nothing.
 */
final class FunctionEditor {
  private record Key(int line, String name, Opcode opcode) {}

  private final ModuleEditor module;
  private final Lexer lexer;
  private final String source;

  private final IrFunction function;
  private final SourceSpans layout;
  private final List<Instruction> originals;
  private final Map<Key, Deque<Integer>> unused = new HashMap<>();
  private final Map<Integer, Integer> byLine = new HashMap<>();
  private final Map<String, Span> blocks = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Type> oldTypes;
  private final Map<String, Type> types;
  private final StringBuilder text = new StringBuilder();

  FunctionEditor(ModuleEditor module, IrFunction old, SourceSpans layout, IrFunction function) {
    this.module = module;
    this.lexer = module.parser().lexer;
    this.source = lexer.source().text();

    this.function = function;
    this.layout = layout;
    this.originals = old.instructions();
    this.oldTypes = types(old);
    this.types = types(function);
    int index = 0;
    for (Block block : old.blocks()) {
      blocks.put(block.label(), new Span(index, index + block.instructions().size()));
      for (Instruction instruction : block.instructions()) {
        unused.computeIfAbsent(key(instruction), key -> new ArrayDeque<>()).add(index);
        byLine.putIfAbsent(instruction.line(), index++);
      }
    }
    renumber();
  }

  String text() {
    text.append(withLocalsRenamed(layout.header)).append(" {\n");
    for (Block block : function.blocks()) {
      String label = name(block.label());
      boolean entry = block.label().equals(function.entry().label());
      if (!entry || !Lexer.isNumber(label) || module.takesBlockAddresses()) {
        text.append(entry ? "" : "\n").append(Names.quoted(label)).append(":\n");
      }
      write(block);
    }
    return text.append('}').toString();
  }

  private static Map<String, Type> types(IrFunction function) {
    Map<String, Type> types = new HashMap<>();
    function.parameters().forEach(parameter -> types.put(parameter.name(), parameter.type()));
    function.instructions().forEach(i -> types.put(i.name(), i.type()));
    return types;
  }

  private static Key key(Instruction instruction) {
    return new Key(instruction.line(), instruction.name(), instruction.opcode());
  }

  /** Where blocks must keep their numbers, the numbered results get names instead. */
  private void renumber() {
    List<String> locals = ModuleWriter.localsInOrder(function);
    Set<String> taken = new HashSet<>(locals);
    for (String local :
        locals.subList(
            module.takesBlockAddresses() ? function.parameters().size() : 0, locals.size())) {
      if (!Lexer.isNumber(local)) {
        continue;
      }
      if (!module.takesBlockAddresses()) {
        names.put(local, String.valueOf(names.size()));
      } else if (types.containsKey(local)) {
        String name = "v" + local;
        while (!taken.add(name)) {
          name += "_";
        }
        names.put(local, name);
      }
    }
  }

  private String name(String local) {
    return names.getOrDefault(local, local);
  }

  /** Debug records stay in their block, before the first instruction that followed them. */
  private void write(Block block) {
    Span range = blocks.getOrDefault(block.label(), new Span(0, 0));
    int flushed = range.start();
    for (Instruction instruction : block.instructions()) {
      Deque<Integer> candidates = unused.get(key(instruction));
      int origin = candidates == null || candidates.isEmpty() ? -1 : candidates.remove();
      int upTo = instruction.isTerminator() ? range.end() : origin < range.end() ? origin + 1 : 0;
      for (; flushed < upTo && instruction.opcode() != Opcode.PHI; flushed++) {
        for (Span record : layout.places.get(flushed).before) {
          text.append(source.charAt(record.start()) == '#' ? "    " : "  ");
          text.append(withLocalsRenamed(record)).append('\n');
        }
      }
      text.append("  ");
      if (origin >= 0 && hasSameForm(originals.get(origin), instruction)) {
        patch(originals.get(origin), layout.places.get(origin), instruction);
      } else {
        print(instruction, origin);
      }
      text.append('\n');
    }
  }

  private static boolean hasSameForm(Instruction original, Instruction edited) {
    // The text of an alloca may have no count to patch.
    return (original.opcode() == Opcode.ALLOCA
                ? original
                : original.withOperands(edited.operands()))
            .equals(edited)
        && original.operands().stream()
            .map(Operand::type)
            .toList()
            .equals(edited.operands().stream().map(Operand::type).toList());
  }

  private void patch(Instruction original, Place place, Instruction instruction) {
    SortedMap<Span, String> patches = new TreeMap<>(Comparator.comparingInt(Span::start));
    for (int i = 0; i < instruction.operands().size(); i++) {
      Operand operand = instruction.operand(i);
      if (operand instanceof Register || !operand.equals(original.operand(i))) {
        patches.put(place.operands.get(i), withStructsAsWritten(renamed(operand).toString()));
      }
    }
    for (int i = 0; i < instruction.labels().size(); i++) {
      patches.put(place.labels.get(i), Names.local(name(instruction.labels().get(i))));
    }
    text.append(instruction.hasResult() ? Names.local(name(instruction.name())) + " = " : "");
    int copied = place.operation.start();
    for (Map.Entry<Span, String> patch : patches.entrySet()) {
      copy(instruction, copied, patch.getKey().start());
      text.append(patch.getValue());
      copied = patch.getKey().end();
    }
    copy(instruction, copied, place.end);
  }

  /** Copies text from between operands, where a metadata argument may name a register too. */
  private void copy(Instruction instruction, int from, int to) {
    String written = source.substring(from, to);
    boolean mayNameRegister = instruction.opcode() == Opcode.OPAQUE && written.contains("metadata");
    text.append(mayNameRegister ? withLocalsRenamed(new Span(from, to)) : written);
  }

  private void print(Instruction instruction, int origin) {
    instruction.callee().ifPresent(module::declare);
    Instruction renamed =
        instruction
            .withName(name(instruction.name()))
            .withOperands(instruction.operands().stream().map(this::renamed).toList());
    if (instruction.detail() instanceof Detail.Labels labels) {
      renamed =
          renamed.withDetail(new Detail.Labels(labels.names().stream().map(this::name).toList()));
    }
    String line = renamed.toString();
    text.append(instruction.opcode().isIntrinsic() ? line : withStructsAsWritten(line));
    int relative = origin >= 0 ? origin : byLine.getOrDefault(instruction.line(), -1);
    Map<String, String> inherited =
        relative < 0 ? new HashMap<>() : attachments(layout.places.get(relative));
    boolean mustProgress = instruction.metadata().mustProgress();
    if (origin < 0 || originals.get(origin).metadata().mustProgress() != mustProgress) {
      inherited.keySet().retainAll(Set.of("dbg"));
      if (mustProgress) {
        inherited.put("llvm.loop", module.newLoopNode());
      }
    }
    for (String kind : List.of("dbg", "annotation", "unpredictable", "llvm.loop")) {
      if (inherited.containsKey(kind)) {
        text.append(", !").append(kind).append(' ').append(inherited.get(kind));
      }
    }
  }

  private String withStructsAsWritten(String printed) {
    StringBuilder written = new StringBuilder();
    boolean quoted = false;
    int at = 0;
    while (at < printed.length()) {
      int start = at;
      quoted ^= printed.charAt(at) == '"';
      Optional<String> struct =
          quoted || "{<".indexOf(printed.charAt(at)) < 0
              ? Optional.empty()
              : layout.structs.keySet().stream()
                  .filter(key -> printed.startsWith(key, start))
                  .findFirst();
      written.append(struct.map(layout.structs::get).orElse(printed.substring(at, at + 1)));
      at += struct.map(String::length).orElse(1);
    }
    return written.toString();
  }

  private Map<String, String> attachments(Place place) {
    Map<String, String> nodes = new HashMap<>();
    lexer.seek(place.operation.end());
    while (lexer.start() < place.end) {
      lexer.expect(',');
      String kind = lexer.name(Kind.METADATA, "metadata");
      int start = lexer.start();
      module.parser().metadata.skipNode();
      nodes.put(kind, lexer.since(start));
    }
    return nodes;
  }

  private Operand renamed(Operand operand) {
    return operand instanceof Register r ? new Register(name(r.name()), r.type()) : operand;
  }

  /** A value, unlike a named type, follows a type. One that is gone becomes poison, as in LLVM. */
  private String withLocalsRenamed(Span span) {
    StringBuilder result = new StringBuilder();
    int copied = span.start();
    boolean afterType = false;
    for (lexer.seek(span.start()); lexer.start() < span.end(); lexer.next()) {
      boolean last = lexer.peek() == ',' || lexer.peek() == ')';
      String local =
          afterType && last && lexer.is(Kind.LOCAL) ? LocalNames.of(lexer, layout.apart) : null;
      if (local != null && oldTypes.containsKey(local)) {
        boolean kept = Objects.equals(oldTypes.get(local), types.get(local));
        result.append(source, copied, lexer.start());
        result.append(kept ? Names.local(name(local)) : "poison");
        copied = lexer.end();
      }
      afterType = !lexer.opens() && !lexer.is(',');
    }
    return result.append(source, copied, span.end()).toString();
  }
}
