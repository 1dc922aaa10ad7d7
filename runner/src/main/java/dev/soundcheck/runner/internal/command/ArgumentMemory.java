package dev.soundcheck.runner.internal.command;

import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.internal.MemoryPicture;
import dev.soundcheck.interpret.internal.MemoryText;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Aggregates;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds the memory for {@code run}: the module's globals, and a block for each argument that is
 * written as one.
 *
 * <pre>
 * pointer = ( block | %parameter | &#64;global ) [ + N | - N ]
 * block   = "[" [ item { "," item } ] "]"
 * item    = [ N x ] ( type value | ptr pointer )
 * </pre>
 *
 * <p>The items of a block are laid out as a struct's fields are.
 */
final class ArgumentMemory {
  private static final int MOST_STORES = 1 << 16;
  private static final int DEEPEST = 64;
  private static final Pattern MOVED = Pattern.compile("(?s)(.*?)(?:\\s*([-+])\\s*(\\d{1,18}))?");
  private static final Pattern REPEATED = Pattern.compile("(?s)(\\d{1,12})\\s+x\\s+(.*)");

  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?s)(@(?:\"[^\"]*\"|[^\\s=\"]+))\\s*=\\s*(\\[.*)");

  /** The values other than zero that a block holds, by offset. */
  private record Contents(Map<Long, Constant> values, long size) {}

  private final IrFunction function;
  private final DataLayout layout;
  private final Map<String, Constant> named = new HashMap<>();
  private final Map<String, MemoryBlock> variables = new HashMap<>();
  private final List<MemoryBlock> blocks = new ArrayList<>();
  private final List<Instruction> stores = new ArrayList<>();
  private int unnamed;
  private long free;

  ArgumentMemory(IrFunction function) {
    this.function = function;
    this.layout = DataLayout.of(function).orElseGet(() -> DataLayout.parse(""));
    // The globals are numbered from the top, so that the arguments' blocks count from 1.
    int id = Pointers.LOCAL / 2;
    for (Global global : function.globals().values()) {
      // Only another module knows the size of a declared array of no elements.
      long size = Aggregates.isSized(global.type()) ? layout.allocSize(global.type()) : 1;
      size = size == 0 && global.initializer().isEmpty() ? MemoryPicture.PAGE : size;
      boolean writable = !global.constant() && global.function().isEmpty();
      MemoryBlock block = place(id++, global.name(), size, global.alignment(), writable);
      named.put(Names.global(global.name()), block.pointer(0));
      if (writable) {
        variables.put(Names.global(global.name()), block);
      }
    }
  }

  /**
   * Reads the argument for {@code parameter}, to which later ones may then refer.
   *
   * @throws InputException if it is malformed
   */
  Constant read(Parameter parameter, String text) {
    Constant value =
        parameter.type().equals(Type.POINTER)
            ? pointer(text.strip(), 0)
            : plain(IrReader.constant(text, parameter.type()));
    named.put(parameter.register().toString(), value);
    return value;
  }

  /** Returns whether {@code text} is no argument, but gives a variable its contents. */
  static boolean isAssignment(String text) {
    return ASSIGNMENT.matcher(text).matches();
  }

  /**
   * Reads an assignment, such as {@code @g=[i32 7]}. A variable otherwise holds zeros.
   *
   * @throws InputException if it is malformed
   */
  void assign(String text) {
    Matcher parts = ASSIGNMENT.matcher(text);
    MemoryBlock variable = parts.matches() ? variables.get(parts.group(1)) : null;
    if (variable == null) {
      throw error(function + " uses no such variable");
    }
    Contents contents = contents(parts.group(2).strip(), 0);
    if (contents.size() > variable.size()) {
      throw error("the variable has only " + MemoryText.size(variable.size()));
    }
    contents.values().forEach((offset, value) -> store(value, variable, offset));
  }

  /** Returns a pointer to a new page of zeros. */
  Constant zeros() {
    return place(++unnamed, "", MemoryPicture.PAGE, 1, true).pointer(0);
  }

  /**
   * Returns the blocks. The interpreter fills them, so that it alone knows how a value is laid out.
   */
  List<MemoryBlock> blocks() {
    List<Instruction> body = new ArrayList<>(stores);
    body.add(Instruction.of(Opcode.RET, "", Type.VOID));
    IrFunction filler =
        function
            .withDeclaration(Declaration.of("fill", Type.VOID, List.of()))
            .withBlocks(List.of(new Block("entry", body)));
    List<MemoryBlock> writable =
        blocks.stream().map(b -> with(b, MemoryBlock.Kind.WRITABLE, b.bytes())).toList();
    Execution filled =
        Interpreter.run(filler, Inputs.of(List.of()).withMemory(writable), body.size());
    if (!(filled.outcome() instanceof Outcome.Returned)) {
      throw error("the blocks hold more than the interpreter can take");
    }
    Map<Integer, MemoryBlock> contents = new HashMap<>();
    filled.memory().forEach(block -> contents.put(block.id(), block));
    return blocks.stream()
        .sorted(Comparator.comparing(MemoryBlock::id))
        .map(b -> with(b, b.kind(), contents.getOrDefault(b.id(), b).bytes()))
        .toList();
  }

  private static MemoryBlock with(
      MemoryBlock b, MemoryBlock.Kind kind, SortedMap<Long, MemoryByte> bytes) {
    return new MemoryBlock(b.id(), b.global(), b.address(), b.size(), kind, bytes, b.fill());
  }

  private Constant pointer(String text, int depth) {
    if (!text.matches("(?s)[\\[%@].*")) {
      if (!text.matches("(ptr\\s+)?(null|poison|undef)")) {
        throw error(
            "a pointer is null, a block such as '[i32 1, 8 x i8 0]', or a place such as %p+4 or @g");
      }
      return IrReader.constant(text, Type.POINTER);
    }
    Matcher parts = MOVED.matcher(text);
    boolean moved = !named.containsKey(text) && parts.matches() && parts.group(2) != null;
    String base = moved ? parts.group(1) : text;
    long offset = moved ? Long.parseLong(parts.group(2) + parts.group(3)) : 0;
    Constant start = base.startsWith("[") ? block(base, depth) : named.get(base);
    if (start == null || !start.type().equals(Type.POINTER)) {
      throw error(
          base + " is neither an earlier pointer argument nor a global that " + function + " uses");
    }
    return Pointers.map(start, p -> Pointers.at(p, (Pointers.address(p) + offset) & lastAddress()));
  }

  private Constant block(String text, int depth) {
    int id = ++unnamed;
    Contents contents = contents(text, depth);
    MemoryBlock block = place(id, "", contents.size(), 1, true);
    contents.values().forEach((offset, value) -> store(value, block, offset));
    return block.pointer(0);
  }

  private Contents contents(String text, int depth) {
    if (!text.endsWith("]") || depth > DEEPEST) {
      throw error(depth > DEEPEST ? "the blocks are nested too deeply" : "a block ends with ]");
    }
    Map<Long, Constant> values = new LinkedHashMap<>();
    long size = 0;
    for (String item : items(text.substring(1, text.length() - 1))) {
      Matcher repeated = REPEATED.matcher(item);
      long count = repeated.matches() ? Long.parseLong(repeated.group(1)) : 1;
      String one = repeated.matches() ? repeated.group(2) : item;
      Constant value =
          one.matches("(?s)ptr\\b.*")
              ? pointer(one.substring("ptr".length()).strip(), depth + 1)
              : plain(IrReader.constant(one));
      if (value.lanes().isEmpty()) {
        throw error("a block cannot hold " + one);
      }
      long stride = layout.allocSize(value.type());
      size = (size + layout.alignment(value.type()) - 1) & -layout.alignment(value.type());
      for (long i = 0; i < count && !isZero(value) && values.size() <= MOST_STORES; i++) {
        values.put(size + i * stride, value);
      }
      if (count > ((lastAddress() >>> 1) - size) / stride) {
        throw error("no block can be this large");
      }
      size += count * stride;
    }
    return new Contents(values, size);
  }

  /** Splits at the commas that are inside no brackets. */
  private static List<String> items(String text) {
    List<String> items = new ArrayList<>();
    int start = 0;
    for (int i = 0, depth = 0; i <= text.length() && !text.isBlank(); i++) {
      if (i == text.length() || (text.charAt(i) == ',' && depth == 0)) {
        items.add(text.substring(start, i).strip());
        start = i + 1;
      } else {
        depth +=
            "[{<(".indexOf(text.charAt(i)) >= 0 ? 1 : "]}>)".indexOf(text.charAt(i)) >= 0 ? -1 : 0;
      }
    }
    return items;
  }

  private static Constant plain(Constant value) {
    if (Pointers.in(value).stream()
        .anyMatch(pointer -> Pointers.block(pointer) != Pointers.NO_BLOCK)) {
      throw error("a pointer inside a vector, an array or a struct can only be null");
    }
    return value;
  }

  private static boolean isZero(Constant value) {
    return value.equals(Constant.of(value.type(), 0));
  }

  private void store(Constant value, MemoryBlock block, long offset) {
    if (stores.size() == MOST_STORES) {
      throw error("memory may start with at most " + MOST_STORES + " values other than zero");
    }
    stores.add(
        Instruction.of(Opcode.STORE, "", Type.VOID, value, block.pointer(offset))
            .withDetail(new Detail.Access(false, 1)));
  }

  /** Gives a block the next free page, or on a small target the next free 16 bytes. */
  private MemoryBlock place(int id, String global, long size, long alignment, boolean writable) {
    long step = Math.max(alignment, layout.indexBits(0) < Integer.SIZE ? 16 : MemoryPicture.PAGE);
    long address = (free + step) & -step;
    if (size > (lastAddress() >>> 1) - address || unnamed >= Pointers.LOCAL / 2) {
      throw error("the blocks do not fit in memory");
    }
    free = address + size;
    // An argument's block is on the heap only for a function that frees, so that it may be freed.
    MemoryBlock.Kind kind =
        !writable
            ? MemoryBlock.Kind.READ_ONLY
            : global.isEmpty() && frees() ? MemoryBlock.Kind.HEAP : MemoryBlock.Kind.WRITABLE;
    blocks.add(new MemoryBlock(id, global, address, size, kind, new TreeMap<>(), MemoryByte.of(0)));
    return blocks.get(blocks.size() - 1);
  }

  private boolean frees() {
    return function.instructions().stream().anyMatch(MemoryCall::frees);
  }

  private long lastAddress() {
    return -1L >>> (Long.SIZE - layout.indexBits(0));
  }

  private static InputException error(String reason) {
    return new InputException("<value>", reason);
  }
}
