package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks that a function is valid IR, whether it was read or made in memory. */
public final class Validator {
  /**
   * Why a function is not valid.
   *
   * @param message what is wrong, without the place
   * @param instruction the position in {@link IrFunction#instructions()}, or -1 for the header
   * @param operand the operand at fault, or -1
   * @param label the position in {@link Instruction#labels()} of the label at fault, or -1
   */
  public record Problem(String message, int instruction, int operand, int label) {}

  private record Definition(Type type, String block, int position) {}

  private final IrFunction function;
  private final Map<String, Definition> definitions = new HashMap<>();
  private final Map<String, Map<String, Integer>> edgesInto = new HashMap<>();
  private int position = -1;

  private Validator(IrFunction function) {
    this.function = function;
  }

  /** Returns the first thing that is wrong with {@code function}, if anything is. */
  public static Optional<Problem> check(IrFunction function) {
    if (function.knownValid) {
      return Optional.empty();
    }
    Validator validator = new Validator(function);
    try {
      validator.collectNames();
      validator.collectEdges();
      validator.checkInstructions();
      function.knownValid = true;
      return Optional.empty();
    } catch (Invalid invalid) {
      return Optional.of(
          new Problem(invalid.reason, validator.position, invalid.operand, invalid.label));
    }
  }

  /** Returns whether nothing is wrong with {@code function}. */
  public static boolean isValid(IrFunction function) {
    return check(function).isEmpty();
  }

  /**
   * Checks {@code function}.
   *
   * @throws IllegalArgumentException if it is not valid
   */
  public static void requireValid(IrFunction function) {
    Optional<Problem> problem = check(function);
    if (problem.isPresent()) {
      int at = problem.get().instruction();
      List<Instruction> all = function.instructions();
      String where =
          at >= 0 && at < all.size() ? ", at " + InstructionRules.describe(all.get(at)) : "";
      throw new IllegalArgumentException(
          Names.global(function.name()) + " is not valid: " + problem.get().message() + where);
    }
  }

  private void collectNames() {
    if (function.blocks().isEmpty()) {
      throw new Invalid("a function needs at least one block");
    }
    AttributeRules.check(function.declaration());
    for (Parameter parameter : function.parameters()) {
      define(parameter.name(), new Definition(parameter.type(), function.entry().label(), -1));
    }
    for (Block block : function.blocks()) {
      if (block.label().isEmpty()
          || definitions.containsKey(block.label())
          || edgesInto.put(block.label(), new LinkedHashMap<>()) != null) {
        position++;
        throw new Invalid("the label " + Names.local(block.label()) + " is empty or already taken");
      }
      for (Instruction instruction : block.instructions()) {
        position++;
        if (instruction.hasResult()) {
          define(instruction.name(), new Definition(instruction.type(), block.label(), position));
        }
      }
      if (block.instructions().isEmpty() || !block.terminator().isTerminator()) {
        throw new Invalid(
            "the block " + Names.local(block.label()) + " must end in a terminator, such as ret");
      }
    }
  }

  private void define(String name, Definition definition) {
    if (name.isEmpty()) {
      throw new Invalid("a parameter of a definition needs a name");
    }
    if (edgesInto.containsKey(name) || definitions.put(name, definition) != null) {
      throw new Invalid(Names.local(name) + " is defined twice");
    }
  }

  private void collectEdges() {
    position = -1;
    for (Block block : function.blocks()) {
      position += block.instructions().size();
      List<String> successors = block.successors();
      for (int i = 0; i < successors.size(); i++) {
        Map<String, Integer> edges = edgesInto.get(successors.get(i));
        if (edges == null) {
          throw Invalid.label(i, "there is no block " + Names.local(successors.get(i)));
        }
        if (successors.get(i).equals(function.entry().label())) {
          throw Invalid.label(i, "nothing may branch to the entry block");
        }
        edges.merge(block.label(), 1, Integer::sum);
      }
    }
  }

  private void checkInstructions() {
    ControlFlow flow = new ControlFlow(function);
    position = -1;
    for (Block block : function.blocks()) {
      int phis = block.phis().size();
      for (int i = 0; i < block.instructions().size(); i++) {
        position++;
        Instruction instruction = block.instructions().get(i);
        if (instruction.isTerminator() && i < block.instructions().size() - 1) {
          throw new Invalid("a terminator must be the last instruction of its block");
        }
        InstructionRules.check(instruction, function.declaration().returnType());
        if (instruction.opcode() == Opcode.PHI) {
          if (i >= phis) {
            throw new Invalid("a phi must come before the other instructions of its block");
          }
          checkEdges(instruction, block.label());
        }
        for (int operand = 0; operand < instruction.operands().size(); operand++) {
          checkUse(instruction, operand, block.label(), flow);
        }
      }
    }
  }

  /** A phi has one entry for each edge, and the entries for one predecessor agree. */
  private void checkEdges(Instruction phi, String block) {
    Map<String, Integer> edges = edgesInto.getOrDefault(block, Map.of());
    Map<String, Integer> entries = new HashMap<>();
    Map<String, Operand> values = new HashMap<>();
    for (int i = 0; i < phi.labels().size(); i++) {
      String from = phi.labels().get(i);
      if (!edges.containsKey(from)) {
        throw Invalid.label(i, Names.local(from) + " does not branch to " + Names.local(block));
      }
      if (entries.merge(from, 1, Integer::sum) > edges.get(from)) {
        throw Invalid.label(i, "this phi has more entries than edges from " + Names.local(from));
      }
      Operand earlier = values.put(from, phi.operand(i));
      if (earlier != null && !earlier.equals(phi.operand(i))) {
        throw Invalid.operand(i, "this phi takes two different values from " + Names.local(from));
      }
    }
    for (Map.Entry<String, Integer> edge : edges.entrySet()) {
      if (entries.getOrDefault(edge.getKey(), 0) < edge.getValue()) {
        throw new Invalid("this phi lacks an entry for an edge from " + Names.local(edge.getKey()));
      }
    }
  }

  private void checkUse(Instruction user, int operand, String block, ControlFlow flow) {
    if (!(user.operand(operand) instanceof Register register)) {
      return;
    }
    Definition definition = definitions.get(register.name());
    if (definition == null) {
      boolean label = edgesInto.containsKey(register.name());
      throw Invalid.operand(
          operand, register + (label ? " is a block, not a value" : " is not defined"));
    }
    if (!definition.type().equals(register.type())) {
      throw TypeRules.mismatch(user, operand, definition.type(), register.type());
    }
    // A phi reads its operand at the end of the predecessor. Unreachable code may read anything.
    boolean phi = user.opcode() == Opcode.PHI;
    String at = phi ? user.labels().get(operand) : block;
    boolean inOrder = phi || !at.equals(definition.block()) || definition.position() < position;
    if (flow.isReachable(at) && !(inOrder && flow.dominates(definition.block(), at))) {
      throw Invalid.operand(
          operand,
          "the definition of " + register + " does not dominate this use: a path here skips it");
    }
  }
}
