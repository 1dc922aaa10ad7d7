package dev.soundcheck.llvm;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.llvm.Lexer.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the metadata that is attached to instructions and functions. */
final class MetadataParser {
  private record Ranges(@Nullable Type type, List<Interval> intervals) {}

  private final Lexer lexer;
  private final TypeParser types;
  private final ConstantParser constants;
  private final Map<String, Integer> nodes;

  // Many instructions may share one long node, so each is read once.
  private final Memoizer<Integer, Ranges> ranges = new Memoizer<>();
  private final Memoizer<Integer, List<Long>> weights = new Memoizer<>();
  private final Memoizer<Integer, Boolean> loops = new Memoizer<>();

  MetadataParser(
      Lexer lexer, TypeParser types, ConstantParser constants, Map<String, Integer> nodes) {
    this.lexer = lexer;
    this.types = types;
    this.constants = constants;
    this.nodes = nodes;
  }

  /** Returns whether a comma and an attachment follow. */
  boolean atAttachment() {
    return lexer.is(',') && lexer.peek() == '!';
  }

  /** Reads the attachments of {@code instruction}, and reports those that are not modelled. */
  Metadata attachments(Instruction instruction, Consumer<String> gaps) {
    if (!atAttachment()) {
      return Metadata.NONE;
    }
    Opcode opcode = instruction.opcode();
    boolean valued = instruction.hasResult() && instruction.type().isModelled();
    boolean call = opcode == Opcode.CALL || opcode.isIntrinsic();
    boolean noundef = false;
    boolean mustProgress = false;
    List<Interval> intervals = List.of();
    List<Long> branchWeights = List.of();
    while (atAttachment()) {
      lexer.next();
      String kind = lexer.name(Kind.METADATA, "a kind of metadata, such as !dbg");
      if (kind.equals("range") && valued && opcode != Opcode.OPAQUE) {
        intervals = intervals(instruction.type());
      } else if (kind.equals("noundef") && valued && (call || opcode == Opcode.LOAD)) {
        noundef = true;
      } else if (kind.equals("prof")
          && (opcode == Opcode.BR || opcode == Opcode.SWITCH || opcode == Opcode.SELECT)) {
        branchWeights = isDefined() ? node(weights, this::weights) : List.of();
      } else if (kind.equals("llvm.loop")) {
        mustProgress = node(loops, this::mustProgress);
      } else if (!AttributeTable.isHarmlessMetadata(kind)) {
        gaps.accept("the metadata !" + kind);
      }
      skipNode();
    }
    ValueAttributes result = new ValueAttributes(noundef, intervals, false, List.of());
    Metadata metadata = new Metadata(result, branchWeights, mustProgress);
    return metadata.equals(Metadata.NONE) ? Metadata.NONE : metadata;
  }

  /** Reads a function's attachments, and reports those that are not modelled. */
  void ofFunction(Consumer<String> gaps) {
    while (lexer.is(Kind.METADATA) && lexer.peek() == '!') {
      if (!AttributeTable.isHarmlessMetadata(lexer.name())) {
        gaps.accept("the metadata " + lexer.spelling());
      }
      lexer.next();
      skipNode();
    }
  }

  /** Consumes a reference to a node, a node that is written in place, or a string. */
  void skipNode() {
    if (lexer.is(Kind.METADATA)) {
      lexer.next();
      if (lexer.is('(')) {
        lexer.skipGroup();
      }
    } else if (!lexer.accept('!')) {
      throw lexer.expected("metadata, such as !0");
    } else if (lexer.is('{')) {
      lexer.skipGroup();
    } else {
      lexer.name(Kind.STRING, "'{' or a string");
    }
  }

  private boolean isDefined() {
    return !lexer.is(Kind.METADATA) || nodes.containsKey(lexer.name());
  }

  /** Reads the elements of the node that is named or written here, and stays put. */
  private <T> T node(Memoizer<Integer, T> known, Supplier<T> elements) {
    if (!isDefined()) {
      throw lexer.error("the metadata " + lexer.spelling() + " is not defined");
    }
    int offset = offset();
    return known.get(
        offset,
        () ->
            lexer.visit(
                offset,
                () -> {
                  lexer.accept("distinct");
                  lexer.expect('!');
                  lexer.expect('{');
                  return elements.get();
                }));
  }

  private int offset() {
    return lexer.is(Kind.METADATA)
        ? nodes.getOrDefault(lexer.name(), lexer.start())
        : lexer.start();
  }

  private List<Interval> intervals(Type type) {
    Ranges read = node(ranges, this::ranges);
    Type element = type instanceof Type.Vector ? new Type.Int(type.width()) : type;
    if (!element.equals(read.type())) {
      throw lexer.error("this range is of " + read.type() + ", but the value is " + type);
    }
    return read.intervals();
  }

  private Ranges ranges() {
    List<Interval> intervals = new ArrayList<>();
    Type type;
    Type first = null;
    do {
      int start = lexer.start();
      type = types.value();
      first = first == null ? type : first;
      if (!(type instanceof Type.Int) || !type.equals(first)) {
        throw lexer.errorSince(start, "the bounds of a range are integers of one type");
      }
      BigInteger lower = constants.bits(type.width()).unsigned();
      lexer.expect(',');
      lexer.expect(type.toString());
      BigInteger upper = constants.bits(type.width()).unsigned();
      if (lower.equals(upper)) {
        throw lexer.errorSince(start, "the bounds of a range must differ");
      }
      intervals.add(new Interval(lower, upper));
    } while (lexer.accept(','));
    lexer.expect('}');
    return new Ranges(type, List.copyOf(intervals));
  }

  private List<Long> weights() {
    List<Long> values = new ArrayList<>();
    if (lexer.accept('!') && lexer.accept("\"branch_weights\"")) {
      while (lexer.accept(',')) {
        if (lexer.is('!')) {
          skipNode();
        } else if (types.value() instanceof Type.Int type) {
          values.add(constants.bits(type.width()).unsigned().longValue());
        }
      }
      lexer.expect('}');
    }
    return List.copyOf(values);
  }

  /** A loop's other properties are hints to passes, or concern memory. */
  private boolean mustProgress() {
    boolean found = false;
    while (!lexer.is('}')) {
      found |= lexer.visit(offset(), this::atMustProgress);
      if (lexer.is(Kind.METADATA) || lexer.is('!')) {
        if (!isDefined() && Lexer.isNumber(lexer.name())) {
          throw lexer.error("the metadata " + lexer.spelling() + " is not defined");
        }
        skipNode();
      } else if (!lexer.accept("null")) {
        constants.read(types.value());
      }
      if (!lexer.is('}')) {
        lexer.expect(',');
      }
    }
    return found;
  }

  private boolean atMustProgress() {
    lexer.accept("distinct");
    return lexer.accept('!')
        && lexer.accept('{')
        && lexer.accept('!')
        && lexer.is("\"llvm.loop.mustprogress\"");
  }
}
