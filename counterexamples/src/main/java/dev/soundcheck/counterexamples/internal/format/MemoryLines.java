package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.interpret.internal.MemoryText;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads what format 2 adds to a witness: blocks, their bytes, and pointers into them.
 *
 * <pre>
 * ; witness: block1 is 16 bytes at 0x1000, read-only
 * ; witness: block2 is 4 bytes at 0x2000, for &#64;g
 * ; witness: holds block1 + 7: poison 02&gt;block2 20
 * ; witness: %p = block1 + 4
 * </pre>
 */
final class MemoryLines {
  private static final MemoryByte ZERO = MemoryByte.of(0);
  private static final Pattern BLOCK =
      Pattern.compile(
          "block(\\d{1,5}) is (\\d{1,19}) bytes? at 0x(\\p{XDigit}{1,16})(?:, (read-only|heap|dead))?"
              + "(?:, filled with ([^,\\s]+))?(?:, for @(\"[^\"]*+\"|[^\\s\"]++))?");
  private static final Pattern POINTER =
      Pattern.compile(
          "\\b(?:block(\\d{1,5})|(?:call(\\d{1,4})\\.)?arg(\\d{1,2}))\\b(?: *([-+]) *(\\d{1,19})\\b)?");
  private static final Pattern BYTE =
      Pattern.compile("(?:(undef)|(\\p{XDigit}{2})(?:\\?(\\p{XDigit}{2}))?)(?:>block(\\d{1,5}))?");

  private final Map<Integer, MemoryBlock> blocks = new LinkedHashMap<>();
  private final Map<Integer, SortedMap<Long, MemoryByte>> contents = new HashMap<>();

  MemoryLines(List<MemoryBlock> memory) {
    memory.forEach(block -> blocks.put(block.id(), block));
  }

  /** Returns the lines that give the blocks and what they hold. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (MemoryBlock block : blocks.values()) {
      String kind = block.kind().name().toLowerCase(Locale.ROOT).replace('_', '-');
      lines.add(
          ("block" + block.id() + " is " + MemoryText.size(block.size()))
              + (" at 0x" + Long.toHexString(block.address()))
              + (block.kind() == MemoryBlock.Kind.WRITABLE ? "" : ", " + kind)
              + (block.fill().equals(ZERO) ? "" : ", filled with " + text(block.fill()))
              + (block.global().isEmpty() ? "" : ", for " + Names.global(block.global())));
      List<Reply.Write> held = new ArrayList<>();
      block
          .bytes()
          .forEach(
              (offset, value) ->
                  held.add(
                      new Reply.Write(
                          Pointers.of(0, block.id(), block.address() + offset), value)));
      lines.addAll(lines("holds", held));
    }
    return lines;
  }

  /** Returns a line that starts with {@code verb} for each run of bytes. */
  List<String> lines(String verb, List<Reply.Write> bytes) {
    return MemoryText.runs(bytes).stream()
        .map(
            run ->
                run.stream()
                    .map(write -> text(write.value()))
                    .collect(
                        Collectors.joining(
                            " ", verb + " " + text(run.get(0).pointer()) + ": ", "")))
        .toList();
  }

  /** Returns a value, with its pointers named after their blocks. */
  String text(Constant value) {
    return MemoryText.respell(value.toString(), this::text);
  }

  private String text(Lane.Bits pointer) {
    int id = Pointers.block(pointer);
    MemoryBlock block = blocks.get(id);
    if (Pointers.isLocal(id)) {
      return MemoryText.argument(pointer);
    }
    return block == null
        ? new Constant(Type.POINTER, List.of(pointer)).toString()
        : MemoryText.place("block" + id, Pointers.address(pointer) - block.address());
  }

  private static String text(MemoryByte held) {
    boolean data = held.block() == MemoryByte.DATA || held.poison();
    return MemoryText.of(held) + (data ? "" : ">block" + held.block());
  }

  /** Reads a line that starts with {@code block}. */
  MemoryBlock declare(String line) {
    Matcher parts = BLOCK.matcher(line);
    if (!parts.matches()) {
      throw new IllegalArgumentException("expected a block such as 'block1 is 8 bytes at 0x1000'");
    }
    MemoryBlock block =
        new MemoryBlock(
            callerBlock(parts.group(1)),
            parts.group(6) == null ? "" : WitnessText.globalName(parts.group(6)),
            Long.parseUnsignedLong(parts.group(3), 16),
            Long.parseLong(parts.group(2)),
            parts.group(4) == null
                ? MemoryBlock.Kind.WRITABLE
                : MemoryBlock.Kind.valueOf(
                    parts.group(4).toUpperCase(Locale.ROOT).replace('-', '_')),
            new TreeMap<>(),
            parts.group(5) == null ? ZERO : oneByte(parts.group(5)));
    if (blocks.put(block.id(), block) != null) {
      throw new IllegalArgumentException("the witness gives block" + block.id() + " twice");
    }
    return block;
  }

  /** Reads what follows {@code holds}. */
  void hold(String text) {
    for (Reply.Write write : bytes(text)) {
      MemoryBlock block = blocks.get(Pointers.block(write.pointer()));
      long offset = block == null ? -1 : Pointers.address(write.pointer()) - block.address();
      if (block == null || offset < 0 || offset >= block.size()) {
        throw new IllegalArgumentException("these bytes lie outside their block");
      }
      contents.computeIfAbsent(block.id(), id -> new TreeMap<>()).put(offset, write.value());
    }
  }

  /** Reads a place, a colon, and the bytes from that place on. */
  List<Reply.Write> bytes(String text) {
    String[] parts = text.split(":", 2);
    List<Lane.Bits> place = Pointers.in(IrReader.constant(raw(parts[0]), Type.POINTER));
    if (parts.length < 2 || place.isEmpty()) {
      throw new IllegalArgumentException(
          "expected a place and its bytes, such as 'block1 + 4: 2a 00'");
    }
    List<Reply.Write> bytes = new ArrayList<>();
    for (String word : parts[1].strip().split("\\s+", -1)) {
      Lane.Bits at = Pointers.at(place.get(0), Pointers.address(place.get(0)) + bytes.size());
      bytes.add(new Reply.Write(at, oneByte(word)));
    }
    return bytes;
  }

  /** Returns the text of a value with each pointer as {@link IrReader#constant} reads it. */
  String raw(String value) {
    return POINTER
        .matcher(value)
        .replaceAll(name -> new Constant(Type.POINTER, List.of(pointer(name))).toString());
  }

  /** Returns the blocks that were read. */
  List<MemoryBlock> memory() {
    return blocks.values().stream()
        .map(
            b ->
                new MemoryBlock(
                    b.id(),
                    b.global(),
                    b.address(),
                    b.size(),
                    b.kind(),
                    contents.getOrDefault(b.id(), b.bytes()),
                    b.fill()))
        .toList();
  }

  private Lane.Bits pointer(MatchResult name) {
    long offset = name.group(4) == null ? 0 : Long.parseLong(name.group(4) + name.group(5));
    if (name.group(1) == null) {
      int call = name.group(2) == null ? 0 : Integer.parseInt(name.group(2));
      return Reply.argument(call, Integer.parseInt(name.group(3)), offset);
    }
    MemoryBlock block = blocks.get(Integer.parseInt(name.group(1)));
    if (block == null) {
      throw new IllegalArgumentException("the witness has no block" + name.group(1));
    }
    return Pointers.of(0, block.id(), block.address() + offset);
  }

  private static MemoryByte oneByte(String word) {
    if (word.equals("poison")) {
      return MemoryByte.POISON;
    }
    Matcher parts = BYTE.matcher(word);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a byte is two hex digits, poison or undef, not '" + word + "'");
    }
    int undef = parts.group(1) != null ? 0xff : hex(parts.group(3));
    int block = parts.group(4) == null ? MemoryByte.DATA : callerBlock(parts.group(4));
    return new MemoryByte(hex(parts.group(2)) & ~undef, undef, false, block);
  }

  private static int hex(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits, 16);
  }

  private static int callerBlock(String digits) {
    int id = Integer.parseInt(digits);
    if (id >= Pointers.LOCAL) {
      throw new IllegalArgumentException("a block's number must be below " + Pointers.LOCAL);
    }
    return id;
  }
}
