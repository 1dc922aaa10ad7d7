package dev.soundcheck.llvm;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Interval;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.ir.internal.UnmodelledMeaning;
import dev.soundcheck.llvm.Lexer.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the metadata that is attached to instructions and functions. */
final class MetadataParser {
  /** What a loop's node says of forward progress. It is unknown if a node was not pasted. */
  private enum Progress {
    OWED,
    NOT_OWED,
    UNKNOWN
  }

  private record Ranges(@Nullable Type type, List<Interval> intervals) {}

  private static final Set<String> POINTER_PROMISES =
      Keywords.words("align dereferenceable dereferenceable_or_null nonnull");

  private final Lexer lexer;
  private final TypeParser types;
  private final ConstantParser constants;
  private final Map<String, Integer> nodes;
  private final boolean printed;

  // Many instructions may share one long node, so each is read once.
  private final Memoizer<Integer, Ranges> ranges = new Memoizer<>();
  private final Memoizer<Integer, List<Long>> weights = new Memoizer<>();
  private final Memoizer<Integer, BigInteger> sizes = new Memoizer<>();
  private final Memoizer<Integer, Progress> loops = new Memoizer<>();
  private final AliasParser aliases;
  private NodeNumbering numbering;
  private int lastLoopNode;

  MetadataParser(
      Lexer lexer,
      TypeParser types,
      ConstantParser constants,
      Map<String, Integer> nodes,
      boolean printed) {
    this.printed = printed;
    this.lexer = lexer;
    this.types = types;
    this.constants = constants;
    this.nodes = nodes;
    this.numbering = new NodeNumbering(lexer, nodes);
    this.aliases = new AliasParser(lexer, nodes);
  }

  void startFunction() {
    aliases.startFunction();
    numbering = new NodeNumbering(lexer, nodes);
  }

  /** Returns the identity of the {@code !llvm.loop} node that was read last. */
  int lastLoopNode() {
    return lastLoopNode;
  }

  /** Returns whether a comma and an attachment follow. */
  boolean atAttachment() {
    return lexer.is(',') && lexer.peek() == '!';
  }

  /**
   * Reads the attachments of {@code instruction}, and reports those that are not modelled.
   *
   * @param carried what the instruction carries so far, to which its attachments are added
   */
  Metadata attachments(
      Instruction instruction, Map<String, String> carried, Consumer<String> gaps) {
    if (!atAttachment() && carried.isEmpty()) {
      return Metadata.NONE;
    }
    Opcode opcode = instruction.opcode();
    boolean valued = instruction.hasResult() && instruction.type().isModelled();
    boolean call = opcode == Opcode.CALL || opcode.isIntrinsic();
    boolean noundef = false;
    Progress progress = Progress.NOT_OWED;
    List<Interval> intervals = List.of();
    List<Long> branchWeights = List.of();
    Set<String> pointerPromises = new TreeSet<>();
    boolean access = !carried.containsKey("type") && UnmodelledPromises.isAccess(instruction);
    // Nodes are numbered and named as they are met, so these are read in one order, however
    // written.
    SortedMap<String, Integer> related = new TreeMap<>();
    while (atAttachment()) {
      lexer.next();
      int start = lexer.start();
      String kind = lexer.name(Kind.METADATA, "a kind of metadata, such as !dbg");
      boolean approximates = kind.equals("fpmath") && Floats.occurIn(instruction.type());
      if (hasNoPointer(instruction) && !approximates && AttributeTable.isMisplaced(kind, call)) {
        throw lexer.errorSince(start, "this " + opcode.mnemonic() + " cannot have !" + kind);
      }
      if (kind.equals("range") && valued && opcode != Opcode.OPAQUE) {
        intervals = intervals(instruction.type());
      } else if (kind.equals("noundef") && valued && (call || opcode == Opcode.LOAD)) {
        noundef = true;
      } else if (POINTER_PROMISES.contains(kind) && opcode == Opcode.LOAD && valued) {
        if (!instruction.type().equals(Type.POINTER)) {
          throw lexer.errorSince(start, "only a load of a pointer can have !" + kind);
        }
        if (kind.equals("nonnull") || isDefined()) {
          pointerPromise(kind).ifPresent(pointerPromises::add);
        } else {
          carried.put(kind, lexer.spelling());
        }
      } else if (kind.equals("invariant.load") && (opcode == Opcode.LOAD || (access && valued))) {
        carried.put(AliasMetadata.INVARIANT, "!{}");
      } else if (access && UnmodelledPromises.isAboutAccesses(kind)) {
        related.put(kind, lexer.start());
      } else if (kind.equals("prof")
          && (opcode == Opcode.BR || opcode == Opcode.SWITCH || opcode == Opcode.SELECT)) {
        branchWeights = isDefined() ? node(weights, this::weights) : List.of();
      } else if (kind.equals("llvm.loop")) {
        int self = offset();
        lastLoopNode = self;
        int parallel = isDefined() ? aliases.parallelGroups(self) : 0;
        if (parallel > 0) {
          carried.put(UnmodelledPromises.PARALLEL, String.valueOf(parallel));
        }
        progress = isDefined() ? node(loops, () -> progress(self)) : Progress.UNKNOWN;
      } else if (AttributeTable.isCallPromise(kind) || AttributeTable.isLoopAccessMetadata(kind)) {
        boolean standsAsCall = opcode == Opcode.CALL || carried.containsKey(UnmodelledMeaning.KEY);
        if (standsAsCall && AttributeTable.isCallPromise(kind)) {
          related.put(kind, lexer.start());
        } else if (standsAsCall || (call && kind.equals("callees"))) {
          gaps.accept("the metadata !" + kind);
        }
      } else if (!AttributeTable.isHarmlessMetadata(kind)) {
        gaps.accept("the metadata !" + kind);
      }
      skipNode();
    }
    related.forEach(
        (kind, start) ->
            lexer.visit(
                start,
                () ->
                    addRelation(
                        kind, access && UnmodelledPromises.isAboutAccesses(kind), carried)));
    ValueAttributes result =
        new ValueAttributes(noundef, intervals, false, List.copyOf(pointerPromises));
    if (progress == Progress.UNKNOWN) {
      carried.put(LoopIds.KIND, LoopIds.UNCERTAIN);
    }
    Metadata metadata = new Metadata(result, branchWeights, progress == Progress.OWED, carried);
    return metadata.equals(Metadata.NONE) ? Metadata.NONE : metadata;
  }

  /**
   * Adds the node that is named here, as far as it is modelled, and else or on a call its
   * description.
   */
  private Map<String, String> addRelation(
      String kind, boolean onAccess, Map<String, String> carried) {
    // The ranges of !tbaa.struct mean nothing on a call whose accesses are unknown.
    boolean modelled = (onAccess || !kind.equals("tbaa.struct")) && addAliases(kind, carried);
    if (!modelled || !onAccess) {
      carried.put(kind, numbering.describe());
    }
    return carried;
  }

  /**
   * Reads the arguments of an {@code llvm.experimental.noalias.scope.decl}, as far as its list of
   * scopes.
   */
  Optional<String> declaredScopes() {
    return lexer.accept('(') && lexer.accept("metadata") && isDefined()
        ? aliases.scopes(offset())
        : Optional.empty();
  }

  /** Adds the type or the scopes that are named here, and returns whether they are modelled. */
  private boolean addAliases(String kind, Map<String, String> carried) {
    Optional<String> node = Optional.empty();
    if (isDefined()) {
      node =
          switch (kind) {
            case "tbaa" -> aliases.tag(offset());
            case "tbaa.struct" -> aliases.fields(offset());
            case "alias.scope", "noalias" -> aliases.scopes(offset());
            default -> Optional.empty();
          };
    }
    node.ifPresent(text -> carried.put("!" + kind, text));
    return node.isPresent();
  }

  /** Returns the attribute that means what this metadata on a load does, unless that is nothing. */
  private Optional<String> pointerPromise(String kind) {
    if (kind.equals("nonnull")) {
      return Optional.of(kind);
    }
    BigInteger bytes =
        node(
            sizes,
            () -> {
              lexer.expect("i64");
              return integer(new Type.Int(Long.SIZE));
            });
    if (!kind.equals("align")) {
      return bytes.signum() == 0 ? Optional.empty() : Optional.of(kind + "(" + bytes + ")");
    }
    if (!AttributeRules.takesOnValue(kind, bytes.toString())) {
      throw lexer.error("an alignment is a power of two");
    }
    return Optional.of("align " + bytes);
  }

  private static boolean hasNoPointer(Instruction instruction) {
    return instruction.opcode() != Opcode.OPAQUE
        && !instruction.type().mayHoldPointer()
        && instruction.operands().stream().noneMatch(operand -> operand.type().mayHoldPointer());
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
      BigInteger lower = integer(type);
      lexer.expect(',');
      if (!types.value().equals(type)) {
        throw lexer.errorSince(start, "the bounds of a range are integers of one type");
      }
      BigInteger upper = integer(type);
      if (lower.equals(upper)) {
        throw lexer.errorSince(start, "the bounds of a range must differ");
      }
      Interval added = new Interval(lower, upper);
      if (!printed && !intervals.isEmpty() && !follows(intervals, added, type.width())) {
        throw lexer.errorSince(start, "ranges must rise as signed numbers, with gaps between them");
      }
      intervals.add(added);
    } while (lexer.accept(','));
    lexer.expect('}');
    return new Ranges(type, List.copyOf(intervals));
  }

  /** Reads an integer in any spelling that LLVM folds to one. */
  private BigInteger integer(Type type) {
    int start = lexer.start();
    if (constants.read(type) instanceof Constant value
        && value.lanes().get(0) instanceof Lane.Bits bits) {
      return bits.unsigned();
    }
    throw lexer.errorSince(start, "expected a number");
  }

  private static boolean follows(List<Interval> earlier, Interval added, int width) {
    Interval last = earlier.get(earlier.size() - 1);
    return new Lane.Bits(added.lower())
                .signed(width)
                .compareTo(new Lane.Bits(last.lower()).signed(width))
            > 0
        && areApart(last, added)
        && areApart(earlier.get(0), added);
  }

  private static boolean areApart(Interval a, Interval b) {
    return !a.contains(b.lower())
        && !b.contains(a.lower())
        && !a.upper().equals(b.lower())
        && !b.upper().equals(a.lower());
  }

  private List<Long> weights() {
    List<Long> values = new ArrayList<>();
    if (lexer.accept('!') && lexer.accept("\"branch_weights\"")) {
      while (lexer.accept(',')) {
        if (lexer.is('!')) {
          skipNode();
        } else if (types.value() instanceof Type.Int type) {
          values.add(integer(type).longValue());
        }
      }
      lexer.expect('}');
    }
    return List.copyOf(values);
  }

  /**
   * Reads the elements of the loop node at {@code self}. As in LLVM, the node counts only if its
   * first element is the node itself, and the first property of a name decides. The other
   * properties are hints to passes, or concern memory.
   */
  private Progress progress(int self) {
    if (!lexer.is(Kind.METADATA) || offset() != self) {
      return Progress.NOT_OWED;
    }
    while (!lexer.is('}')) {
      if (!isDefined() && Lexer.isNumber(lexer.name())) {
        return Progress.UNKNOWN;
      }
      Optional<Progress> stated = lexer.visit(offset(), this::mustProgressProperty);
      if (stated.isPresent()) {
        return stated.get();
      }
      if (lexer.is(Kind.METADATA) || lexer.is('!')) {
        skipNode();
      } else if (!lexer.accept("null")) {
        constants.read(types.value());
      }
      if (!lexer.is('}')) {
        lexer.expect(',');
      }
    }
    return Progress.NOT_OWED;
  }

  /** Reads {@code llvm.loop.mustprogress}, if it is here. An operand of zero turns it off. */
  private Optional<Progress> mustProgressProperty() {
    lexer.accept("distinct");
    if (!(lexer.accept('!') && lexer.accept('{') && lexer.accept('!'))
        || !lexer.is(Kind.STRING)
        || !lexer.name().equals("llvm.loop.mustprogress")) {
      return Optional.empty();
    }
    lexer.next();
    if (!lexer.accept(',')) {
      return Optional.of(Progress.OWED);
    }
    if (types.atType()
        && types.value() instanceof Type.Int type
        && constants.read(type) instanceof Constant value
        && lexer.is('}')) {
      return Optional.of(value.equals(Constant.of(type, 0)) ? Progress.NOT_OWED : Progress.OWED);
    }
    return Optional.of(Progress.UNKNOWN);
  }
}
