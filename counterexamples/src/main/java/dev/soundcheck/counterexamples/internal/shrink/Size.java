package dev.soundcheck.counterexamples.internal.shrink;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The size of a test case. Sizes compare lexicographically. */
public record Size(List<BigInteger> parts) implements Comparable<Size> {
  public Size {
    parts = List.copyOf(parts);
  }

  /** Returns the size with these parts, the most significant first. No part may be negative. */
  public static Size of(long... parts) {
    return new Size(Arrays.stream(parts).mapToObj(BigInteger::valueOf).toList());
  }

  /** Measures code, then arguments, lanes, widths, flags and attributes, and last constants. */
  public static Size of(IrFunction... functions) {
    long[] counts = new long[5];
    BigInteger constants = BigInteger.ZERO;
    for (IrFunction function : functions) {
      Declaration declaration = function.declaration();
      counts[1] += function.parameters().size() + function.globals().size();
      counts[4] += weight(declaration.result()) + weight(declaration.attributes());
      count(declaration.returnType(), counts);
      for (Parameter parameter : function.parameters()) {
        count(parameter.type(), counts);
        counts[4] += weight(parameter.attributes());
      }
      for (Instruction instruction : function.instructions()) {
        counts[0] += 1 + (instruction.isTerminator() ? instruction.labels().size() : 0);
        counts[4] += weight(instruction);
        count(instruction.type(), counts);
        for (Operand operand : instruction.operands()) {
          count(operand.type(), counts);
          if (operand instanceof Constant constant) {
            constants = constants.add(Simpler.complexity(constant));
          }
        }
      }
    }
    return of(counts).then(new Size(List.of(constants)));
  }

  /** Measures how many answers there are beside the arguments, and then all their values. */
  public static Size of(Inputs inputs) {
    List<Reply> replies = new ArrayList<>(inputs.replies());
    inputs.pureReplies().forEach(entry -> replies.add(entry.reply()));
    BigInteger values =
        Stream.of(
                inputs.arguments().stream(),
                inputs.loads().stream(),
                replies.stream().map(Reply::value))
            .flatMap(constants -> constants.map(Simpler::complexity))
            .reduce(BigInteger.ZERO, BigInteger::add);
    BigInteger choices = inputs.choices().stream().reduce(BigInteger.ZERO, BigInteger::add);
    long stops = replies.stream().filter(reply -> reply.ending() != Reply.Ending.RETURNS).count();
    List<Reply.Write> bytes = new ArrayList<>();
    replies.forEach(reply -> bytes.addAll(reply.writes()));
    inputs.pureReplies().forEach(entry -> bytes.addAll(entry.given()));
    return of(
            stops,
            (long) replies.size() + inputs.loads().size(),
            bytes.size(),
            bytes.stream().mapToLong(write -> MemoryPasses.complexity(write.value())).sum())
        .then(new Size(List.of(values, BigInteger.valueOf(inputs.choices().size()), choices)));
  }

  /** Returns the size in which {@code lighter} breaks ties. */
  public Size then(Size lighter) {
    return new Size(Stream.concat(parts.stream(), lighter.parts.stream()).toList());
  }

  @Override
  public int compareTo(Size other) {
    return Arrays.compare(parts.toArray(new BigInteger[0]), other.parts.toArray(new BigInteger[0]));
  }

  private static void count(Type type, long[] counts) {
    for (int width : type.laneWidths()) {
      counts[2] +=
          type instanceof Type.Int || type instanceof Type.Floating || type.equals(Type.POINTER)
              ? 0
              : 1;
      counts[3] += width;
    }
  }

  private static int weight(Instruction instruction) {
    int weight =
        instruction.flags().size() + (instruction.metadata().equals(Metadata.NONE) ? 0 : 1);
    if (instruction.detail() instanceof Detail.Access access) {
      weight += (access.isVolatile() ? 1 : 0) + (access.alignment() > 1 ? 1 : 0);
    }
    if (instruction.detail() instanceof Detail.Call call) {
      weight += weight(call.result()) + weight(call.attributes());
      weight += call.arguments().stream().mapToInt(Size::weight).sum();
    }
    return weight;
  }

  private static int weight(ValueAttributes attributes) {
    return (attributes.noundef() ? 1 : 0)
        + attributes.ranges().size()
        + attributes.others().size()
        + Integer.bitCount(attributes.nofpclass());
  }

  private static int weight(FunctionAttributes attributes) {
    return attributes.modelled().size()
        + attributes.promises().size()
        + attributes.carried().size();
  }
}
