package dev.soundcheck.interpret.internal;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.Pointers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A memory as a person would draw it.
 *
 * @param blocks without the constants and functions of which there is nothing to say
 * @param aliases a sentence for each block into which several arguments point
 */
public record MemoryPicture(List<Box> blocks, List<String> aliases) {
  /** An address that is a small multiple of this was chosen for no reason. */
  public static final long PAGE = 0x1000;

  /** A block of at most this size is shown whole, if any of it is. */
  private static final int SMALL = 8;

  /** Two bytes that are listed are shown in one run if they lie this close. */
  private static final int NEAR = 4;

  private static final int MOST_BYTES = 128;

  /**
   * One block.
   *
   * @param facts its size, and its kind and address if they are worth telling
   * @param bytes those that differ from the rest
   * @param fill what each of the other bytes holds, or the empty string if that is not shown
   * @param arguments the offset of each argument that points into it, by name
   */
  public record Box(
      String name,
      long size,
      String facts,
      ByteTable bytes,
      String fill,
      Map<String, Long> arguments) {
    /** Says what the bytes outside the table hold, as {@code the rest 00}, if there are any. */
    public String rest() {
      long shown = bytes.columns().stream().mapToLong(column -> column.to() - column.from()).sum();
      if (shown == size || (shown == 0 && fill.isEmpty())) {
        return "";
      }
      return fill.isEmpty() ? "and more" : (shown == 0 ? "all " : "the rest ") + fill;
    }

    /** Returns all but the name in a line: {@code 64 bytes: 2a 01 at +4, the rest 00}. */
    public String text() {
      String rest = rest();
      List<String> parts = new ArrayList<>();
      List<ByteTable.Column> columns = bytes.columns();
      for (int start = 0, end = 1; end <= columns.size(); end++) {
        if (end == columns.size() || columns.get(end).from() != columns.get(end - 1).to()) {
          String run =
              columns.subList(start, end).stream()
                  .map(c -> c.cells().get(0))
                  .collect(Collectors.joining(" "));
          parts.add(run + (rest.isEmpty() ? "" : " at +" + columns.get(start).from()));
          start = end;
        }
      }
      if (!rest.isEmpty()) {
        parts.add(rest);
      }
      return facts + (parts.isEmpty() ? "" : ": " + String.join(", ", parts));
    }
  }

  /**
   * Draws the memory that a caller supplies.
   *
   * @param functions those that run on it. The first names the arguments.
   */
  public static MemoryPicture of(List<IrFunction> functions, Inputs inputs) {
    return of(
        functions,
        inputs.arguments(),
        inputs.memory(),
        new BlockNames(functions.get(0), inputs.memory()));
  }

  /** Draws {@code memory}, as it is at any moment of the execution that {@code names} follows. */
  public static MemoryPicture of(
      List<IrFunction> functions,
      List<Constant> arguments,
      List<MemoryBlock> memory,
      BlockNames names) {
    boolean observed =
        !memory.isEmpty()
            && functions.stream()
                .flatMap(f -> f.instructions().stream())
                .anyMatch(MemoryPicture::seesAddress);
    Map<String, Lane.Bits> pointers = pointers(functions.get(0), arguments);
    List<Box> boxes = new ArrayList<>();
    List<String> aliases = new ArrayList<>();
    for (MemoryBlock block : memory) {
      Map<String, Long> into = new LinkedHashMap<>();
      boolean addressed = observed || (!Pointers.isLocal(block.id()) && !isPlain(block, memory));
      for (Map.Entry<String, Lane.Bits> pointer : pointers.entrySet()) {
        long offset = Pointers.address(pointer.getValue()) - block.address();
        if (Pointers.block(pointer.getValue()) == block.id()) {
          into.put(pointer.getKey(), offset);
        } else {
          addressed |= offset >= 0 && offset <= block.size();
        }
      }
      if (into.size() > 1) {
        aliases.add(listed(List.copyOf(into.keySet())) + " point into " + names.of(block));
      }
      boolean fixed =
          functions.stream()
              .map(f -> f.globals().get(block.global()))
              .anyMatch(
                  global ->
                      global != null
                          && (global.function().isPresent() || Initializer.isKnown(global)));
      if (!fixed || addressed || !into.isEmpty()) {
        boxes.add(
            box(block, names, addressed, !fixed && block.kind() != MemoryBlock.Kind.DEAD, into));
      }
    }
    return new MemoryPicture(boxes, aliases);
  }

  /** Returns each block's {@link Box#text}, by name. */
  public Map<String, String> named() {
    Map<String, String> named = new LinkedHashMap<>();
    blocks.forEach(box -> named.put(box.name(), box.text()));
    return named;
  }

  /** Returns a line for each block and alias. The first starts with {@code title}. */
  public List<String> lines(String title) {
    int width = blocks.stream().mapToInt(box -> box.name().length()).max().orElse(0) + 3;
    List<String> lines = new ArrayList<>();
    blocks.forEach(
        box -> lines.add(box.name() + " ".repeat(width - box.name().length()) + box.text()));
    lines.addAll(aliases);
    return titled(title, lines);
  }

  /** Returns {@code lines} with {@code title} before the first, and the others indented as far. */
  public static List<String> titled(String title, List<String> lines) {
    List<String> titled = new ArrayList<>();
    lines.forEach(
        line -> titled.add((titled.isEmpty() ? title : " ".repeat(title.length())) + line));
    return titled;
  }

  private static Box box(
      MemoryBlock block,
      BlockNames names,
      boolean addressed,
      boolean withBytes,
      Map<String, Long> arguments) {
    String kind =
        switch (block.kind()) {
          case WRITABLE -> "";
          case READ_ONLY -> ", read-only";
          case HEAP -> ", on the heap";
          case DEAD -> ", dead";
        };
    String facts =
        MemoryText.size(block.size())
            + (addressed ? " at 0x" + Long.toHexString(block.address()) : "")
            + kind;
    long[] offsets = withBytes ? worthShowing(block) : new long[0];
    ByteTable bytes =
        ByteTable.of(
            List.of(new ByteTable.View("", block, names)),
            LongStream.of(offsets).limit(MOST_BYTES));
    String fill = withBytes && offsets.length <= MOST_BYTES ? MemoryText.of(block.fill()) : "";
    return new Box(names.of(block), block.size(), facts, bytes, fill, arguments);
  }

  private static long[] worthShowing(MemoryBlock block) {
    if (block.size() == 1) {
      return new long[] {0};
    }
    LongStream.Builder offsets = LongStream.builder();
    long last = -1 - NEAR;
    for (Map.Entry<Long, MemoryByte> held : block.bytes().entrySet()) {
      long offset = held.getKey();
      if (held.getValue().equals(block.fill())) {
        continue;
      }
      if (block.size() <= SMALL) {
        return LongStream.range(0, block.size()).toArray();
      }
      LongStream.rangeClosed(offset - last <= NEAR ? last + 1 : offset, offset).forEach(offsets);
      last = offset;
    }
    return offsets.build().toArray();
  }

  /**
   * Returns the pointers among the arguments, by name. Those of a vector count from {@code %v[0]}.
   */
  private static Map<String, Lane.Bits> pointers(IrFunction function, List<Constant> arguments) {
    Map<String, Lane.Bits> pointers = new LinkedHashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      List<Type> types = Type.laneTypes(arguments.get(i).type());
      for (int lane = 0; lane < types.size(); lane++) {
        if (types.get(lane).equals(Type.POINTER)
            && arguments.get(i).lanes().get(lane) instanceof Lane.Bits pointer) {
          pointers.put(
              function.parameters().get(i).register() + (types.size() == 1 ? "" : "[" + lane + "]"),
              pointer);
        }
      }
    }
    return pointers;
  }

  /** A block is plain if it is well aligned, far from the ends of memory, and touches no other. */
  private static boolean isPlain(MemoryBlock block, List<MemoryBlock> memory) {
    return block.address() > 0
        && block.address() <= Integer.MAX_VALUE
        && block.address() % PAGE == 0
        && memory.stream()
            .noneMatch(
                other ->
                    other.id() != block.id()
                        && other.address() <= block.address() + block.size()
                        && block.address() <= other.address() + other.size());
  }

  private static boolean seesAddress(Instruction instruction) {
    Shape shape = instruction.opcode().shape();
    boolean orders =
        instruction.detail() instanceof Comparison predicate
            && predicate != Comparison.EQ
            && predicate != Comparison.NE
            && instruction.operand(0).type().mayHoldPointer();
    return orders
        || shape == Shape.PTR_TO_INT
        || shape == Shape.INT_TO_PTR
        || shape == Shape.PTR_MASK
        || instruction.operands().stream()
            .anyMatch(o -> o instanceof Operand.Expression e && seesAddress(e.operation()));
  }

  private static String listed(List<String> names) {
    return String.join(", ", names.subList(0, names.size() - 1))
        + " and "
        + names.get(names.size() - 1);
  }
}
