package dev.soundcheck.ir;

import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A function definition. It is immutable, and its first block is the entry. */
public final class IrFunction {
  private final Declaration declaration;
  private final List<Block> blocks;
  private final Map<String, Block> blocksByLabel = new HashMap<>();
  private final boolean bigEndian;
  private final List<Unmodelled> remarks;
  private final int line;
  private final String triple;
  private final String dataLayout;
  private final Map<String, Global> globals;

  /** Set by {@link Validator}. A thread that misses the write only validates again. */
  boolean knownValid;

  /** Makes a function for a little-endian target. It is not validated. */
  public IrFunction(Declaration declaration, List<Block> blocks) {
    this(declaration, blocks, false, List.of(), 0);
  }

  /**
   * Makes a function that was read from text. It is not validated.
   *
   * @param bigEndian as {@link #bigEndian()} gives it
   * @param line as {@link #line()} gives it
   * @param remarks what the reader met that may change the meaning and has no place in the IR, such
   *     as an unknown attribute or an operand bundle
   */
  public IrFunction(
      Declaration declaration,
      List<Block> blocks,
      boolean bigEndian,
      List<Unmodelled> remarks,
      int line) {
    this(declaration, blocks, bigEndian, remarks, line, "", bigEndian ? "E" : "");
  }

  /**
   * Makes a function of a module that names its target. It is not validated.
   *
   * @param bigEndian what the data layout says, or without one the triple
   */
  public IrFunction(
      Declaration declaration,
      List<Block> blocks,
      boolean bigEndian,
      List<Unmodelled> remarks,
      int line,
      String triple,
      String dataLayout) {
    this(declaration, blocks, bigEndian, remarks, line, triple, dataLayout, Map.of());
  }

  private IrFunction(
      Declaration declaration,
      List<Block> blocks,
      boolean bigEndian,
      List<Unmodelled> remarks,
      int line,
      String triple,
      String dataLayout,
      Map<String, Global> globals) {
    this.globals = globals;
    this.triple = triple;
    this.dataLayout = dataLayout;
    this.declaration = declaration;
    this.blocks = List.copyOf(blocks);
    this.bigEndian = bigEndian;
    this.remarks = List.copyOf(remarks);
    this.line = line;
    for (Block block : blocks) {
      blocksByLabel.put(block.label(), block);
    }
  }

  /** Returns the name, type and attributes. */
  public Declaration declaration() {
    return declaration;
  }

  /** Returns the name without {@code @}. */
  public String name() {
    return declaration.name();
  }

  /** Returns the parameters. */
  public List<Parameter> parameters() {
    return declaration.parameters();
  }

  /** Returns the blocks, the entry first. */
  public List<Block> blocks() {
    return blocks;
  }

  /** Returns the block at which execution starts. */
  public Block entry() {
    return blocks.get(0);
  }

  /**
   * Returns the block with {@code label}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Block block(String label) {
    Block block = blocksByLabel.get(label);
    if (block == null) {
      throw new IllegalArgumentException(
          Names.global(name()) + " has no block " + Names.local(label));
    }
    return block;
  }

  /** Returns every instruction, block by block. */
  public List<Instruction> instructions() {
    List<Instruction> all = new ArrayList<>();
    for (Block block : blocks) {
      all.addAll(block.instructions());
    }
    return all;
  }

  /** Returns whether a bitcast puts a vector's first lane in the most significant bits. */
  public boolean bigEndian() {
    return bigEndian;
  }

  /** Returns the module's target triple as written, or the empty string if it has none. */
  public String triple() {
    return triple;
  }

  /** Returns the module's data layout as written, or the empty string if it has none. */
  public String dataLayout() {
    return dataLayout;
  }

  /** Returns the line of {@code define}, from 1, or 0 if the function was made in memory. */
  public int line() {
    return line;
  }

  /** Returns the first construct that stops this function from being compared with another. */
  public Optional<Unmodelled> unmodelled() {
    return Modelling.firstGap(this, remarks, false);
  }

  /**
   * Returns the first construct that stops claims about this function's values from being checked.
   * These allow a parameter of any type, if nothing uses it.
   */
  public Optional<Unmodelled> unmodelledForClaims() {
    return Modelling.firstGap(this, remarks, true);
  }

  /** Returns the constructs that are modelled as defined, though on some targets they are not. */
  public List<Unmodelled> doubts() {
    return remarks.stream().filter(Unmodelled::onlyMayBeUndefined).toList();
  }

  /** Returns this function with another body. */
  public IrFunction withBlocks(List<Block> others) {
    return new IrFunction(
        declaration, others, bigEndian, remarks, line, triple, dataLayout, globals);
  }

  /** Returns this function with another name, type or attributes. */
  public IrFunction withDeclaration(Declaration other) {
    return new IrFunction(other, blocks, bigEndian, remarks, line, triple, dataLayout, globals);
  }

  /**
   * Returns the globals whose address the function takes, and those that they point to, by name.
   */
  public Map<String, Global> globals() {
    return globals;
  }

  /** Returns this function with other globals. */
  public IrFunction withGlobals(Collection<Global> others) {
    Map<String, Global> byName = new TreeMap<>();
    others.forEach(global -> byName.put(global.name(), global));
    return new IrFunction(
        declaration,
        blocks,
        bigEndian,
        remarks,
        line,
        triple,
        dataLayout,
        Collections.unmodifiableMap(byName));
  }

  @Override
  public String toString() {
    return Names.global(name());
  }
}
