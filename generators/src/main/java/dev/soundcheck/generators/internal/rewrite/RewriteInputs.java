package dev.soundcheck.generators.internal.rewrite;

import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rewrite.internal.RuleExamples;
import dev.soundcheck.rule.internal.Rule;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Functions for a rewriter: instances of rules with their near misses, and multiplies. */
public final class RewriteInputs {
  private static final List<Integer> WIDTHS = List.of(1, 2, 3, 3, 4, 4, 5, 8);

  private static final List<Opcode> MATCHED =
      List.of(
          Opcode.XOR,
          Opcode.ADD,
          Opcode.SUB,
          Opcode.MUL,
          Opcode.ICMP,
          Opcode.SELECT,
          Opcode.SMIN,
          Opcode.UMAX,
          Opcode.FREEZE);

  private RewriteInputs() {}

  /**
   * Returns instances of the sources of {@code rules}, at up to 8 bits where the rule allows.
   * Operands are commuted, selects inverted and weighted, flags added, and scalars made vectors
   * with other or undefined constants in a lane. About a third are near misses, by one slip or by
   * an extra use of an inner value.
   *
   * @throws IllegalArgumentException if no rule has a typing
   */
  public static Generator<IrFunction> matching(List<Rule> rules) {
    List<RuleExamples> examples = new ArrayList<>();
    for (Rule rule : rules) {
      if (rule.types().typings(1, 64).iterator().hasNext()) {
        WIDTHS.forEach(width -> examples.add(new RuleExamples(rule, width)));
      }
    }
    if (examples.isEmpty()) {
      throw new IllegalArgumentException("no rule has a typing");
    }
    return random -> {
      IrFunction function =
          examples.get(random.nextInt(examples.size())).next(random, 0.5).orElseThrow();
      List<Instruction> body = new ArrayList<>(function.entry().instructions());
      for (int i = 0; i < body.size() - 1; i++) {
        disguise(body, i, random);
      }
      int miss = random.nextInt(6);
      if (miss == 0 && body.size() > 2) {
        body.add(body.size() - 1, use(body.get(random.nextInt(body.size() - 2)).result()));
      }
      function = function.withBlocks(List.of(new Block("entry.0", body)));
      if (miss > 0 && random.nextInt(4) == 0) {
        function = vectors(function, random);
      }
      return miss == 1 ? Slips.in(function).next(random) : function;
    };
  }

  /**
   * Returns functions that multiply one value by several constants, before, in and after the arms
   * of a branch. The value is often partly undef, and the multiplies often have flags.
   */
  public static Generator<IrFunction> multiplies() {
    return random -> {
      int width = 2 + random.nextInt(4);
      String type = random.nextInt(8) == 0 ? "<2 x i" + width + ">" : "i" + width;
      Supplier<String> constant =
          () -> {
            int value = random.nextInt(1 << width);
            return type.startsWith("<") ? "splat (i" + width + " " + value + ")" : "" + value;
          };
      Function<String, String> multiply =
          name ->
              "%"
                  + name
                  + " = mul "
                  + pick(List.of("", "", "nsw ", "nuw ", "nuw nsw "), random)
                  + "T "
                  + (random.nextInt(4) == 0 ? constant.get() + ", %b" : "%b, " + constant.get())
                  + "\n";
      StringBuilder text = new StringBuilder("define T @f(T ");
      text.append(random.nextInt(3) == 0 ? "noundef " : "")
          .append("%x, i1 noundef %p) {\nentry:\n");
      text.append(
          "%b = " + pick(List.of("and", "or", "xor"), random) + " T %x, " + constant.get() + "\n");
      int shape = random.nextInt(4);
      if (shape < 2) {
        text.append(multiply.apply("m"));
        text.append(
            shape == 0 ? "ret T %m\n" : multiply.apply("n") + "%r = xor T %m, %n\nret T %r\n");
      } else {
        text.append("br i1 %p, label %left, label %right\n");
        text.append("left:\n" + multiply.apply("l") + "br label %join\n");
        text.append("right:\n" + multiply.apply("r") + "br label %join\n");
        text.append("join:\n%j = phi T [%l, %left], [%r, %right]\n");
        text.append(
            shape == 2 ? "ret T %j\n" : multiply.apply("m") + "%s = or T %j, %m\nret T %s\n");
      }
      return IrReader.function(text.append("}\n").toString().replace("T", type));
    };
  }

  /** Returns small functions with branches, rich in nots, min, max and multiplies by constants. */
  public static Generator<IrFunction> amidOtherCode() {
    Generator<IrFunction> functions = Functions.acyclic(Profile.small().withOpcodes(MATCHED));
    return random -> {
      IrFunction function = functions.next(random);
      return function.withBlocks(
          function.blocks().stream()
              .map(
                  b ->
                      new Block(
                          b.label(),
                          b.instructions().stream().map(i -> biasedToRules(i, random)).toList()))
              .toList());
    };
  }

  /** Usually turns an xor or add into a not, and gives a mul a constant operand. */
  private static Instruction biasedToRules(Instruction instruction, Random random) {
    Opcode opcode = instruction.opcode();
    if (!EnumSet.of(Opcode.XOR, Opcode.ADD, Opcode.MUL).contains(opcode)
        || random.nextInt(4) == 0) {
      return instruction;
    }
    Type type = instruction.type();
    return opcode == Opcode.MUL
        ? instruction.withOperands(
            List.of(instruction.operand(0), Constant.of(type, random.nextInt())))
        : Instruction.of(
            Opcode.XOR, instruction.name(), type, instruction.operand(0), Constant.of(type, -1));
  }

  /** Writes one instruction in another way that its rule should still match. */
  private static void disguise(List<Instruction> body, int index, Random random) {
    Instruction instruction = body.get(index);
    List<Operand> operands = new ArrayList<>(instruction.operands());
    Opcode opcode = instruction.opcode();
    if ((opcode.isCommutative() || opcode == Opcode.ICMP) && random.nextBoolean()) {
      Collections.reverse(operands);
      if (opcode == Opcode.ICMP) {
        instruction = instruction.withDetail(instruction.comparison().swapped());
      }
    }
    if (opcode == Opcode.SELECT) {
      int condition =
          body.stream().map(i -> (Operand) i.result()).toList().indexOf(operands.get(0));
      if (condition >= 0 && body.get(condition).opcode() == Opcode.ICMP && random.nextBoolean()) {
        Instruction compare = body.get(condition);
        body.set(condition, compare.withDetail(compare.comparison().inverse()));
        Collections.swap(operands, 1, 2);
      }
      if (random.nextInt(4) > 0) {
        List<Long> weights = List.of(1L + random.nextInt(9), 10L + random.nextInt(90));
        instruction = instruction.withMetadata(new Metadata(ValueAttributes.NONE, weights, false));
      }
    }
    if (!opcode.legalFlags().isEmpty() && random.nextInt(5) == 0) {
      Set<Flag> flags = new HashSet<>(instruction.flags());
      flags.add(pick(opcode.legalFlags(), random));
      instruction = instruction.withFlags(flags);
    }
    body.set(index, instruction.withOperands(operands));
  }

  /**
   * Converts to two-lane vectors. The second lane's constants are xored with one mask, which keeps
   * many relations between them.
   */
  private static IrFunction vectors(IrFunction function, Random random) {
    BigInteger mask = random.nextBoolean() ? BigInteger.ZERO : new BigInteger(64, random);
    UnaryOperator<Operand> widen =
        operand -> {
          if (operand instanceof Register register) {
            return new Register(register.name(), vector(register.type()));
          }
          int width = operand.type().width();
          Lane first = ((Constant) operand).lanes().get(0);
          Lane second = first;
          if (random.nextInt(10) == 0) {
            second = random.nextBoolean() ? Lane.POISON : Lane.UNDEF;
          } else if (first instanceof Lane.Bits bits && bits.unsigned().bitCount() % width != 0) {
            second = Lane.of(width, bits.unsigned().xor(mask));
          }
          return new Constant(vector(operand.type()), List.of(first, second));
        };
    List<Instruction> body = new ArrayList<>();
    for (Instruction old : function.instructions()) {
      body.add(
          old.withType(vector(old.type()))
              .withOperands(old.operands().stream().map(widen).toList())
              .withMetadata(Metadata.NONE));
    }
    List<Parameter> parameters =
        function.parameters().stream().map(p -> Parameter.of(p.name(), vector(p.type()))).toList();
    Type result = vector(function.declaration().returnType());
    return new IrFunction(
        Declaration.of("f", result, parameters), List.of(new Block("entry.0", body)));
  }

  private static Type vector(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(struct.fields().stream().map(RewriteInputs::vector).toList());
    }
    return type instanceof Type.Int ? new Type.Vector(2, type.width()) : type;
  }

  private static Instruction use(Register value) {
    Declaration callee = Declaration.of("use", Type.VOID, List.of(Parameter.of("", value.type())));
    return Instruction.of(Opcode.CALL, "", Type.VOID, value).withDetail(Detail.Call.to(callee));
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
