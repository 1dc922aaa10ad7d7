package dev.soundcheck.interpret;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Turns values into bytes and back. Each scalar or vector is laid out as the integer that it can be
 * bitcast to. Padding, and the bits by which that integer falls short of whole bytes, are undef.
 */
final class Representation {
  private final AddressSpace space;
  private final DataLayout layout;

  /**
   * Where a lane lies.
   *
   * @param bytes for each of its bits, from the lowest, the offset of the byte that holds the bit
   * @param shift the position of its lowest bit in that byte
   */
  @SuppressWarnings("ArrayRecordComponent") // A place is never compared.
  private record Place(int[] bytes, int shift, boolean isPointer) {
    int bit(int index) {
      return 1 << (shift + index) % Byte.SIZE;
    }

    int firstByte() {
      return Math.min(bytes[0], bytes[bytes.length - 1]);
    }
  }

  Representation(AddressSpace space) {
    this.space = space;
    this.layout = space.layout();
  }

  List<Allocation.Cell> bytesOf(Constant value) {
    int size = (int) layout.storeSize(value.type());
    int[] bits = new int[size];
    int[] defined = new int[size];
    boolean[] poison = new boolean[size];
    Map<Integer, Lane.Bits> pointers = new HashMap<>();
    Iterator<Lane> lanes = value.lanes().iterator();
    for (Place place : places(value.type())) {
      Lane lane = lanes.next();
      for (int i = 0; i < place.bytes().length; i++) {
        int at = place.bytes()[i];
        poison[at] |= lane.equals(Lane.POISON);
        if (lane instanceof Lane.Bits known) {
          defined[at] |= place.bit(i);
          bits[at] |= known.unsigned().testBit(i) ? place.bit(i) : 0;
        }
      }
      if (place.isPointer() && lane instanceof Lane.Bits pointer) {
        pointers.put(place.firstByte(), pointer);
      }
    }
    List<Allocation.Cell> cells = new ArrayList<>();
    for (int at = 0; at < size; at++) {
      Lane.Bits pointer = pointers.get(at);
      int block = pointer == null ? MemoryByte.DATA : Pointers.block(pointer);
      MemoryByte shown =
          poison[at]
              ? MemoryByte.POISON
              : new MemoryByte(bits[at], ~defined[at] & 0xff, false, block);
      cells.add(new Allocation.Cell(shown, pointer == null ? 0 : Pointers.tag(pointer), null, 0));
    }
    return cells;
  }

  /**
   * Returns what a load of {@code cells} gives.
   *
   * @param undef a value of the loaded type, which lends its bits to those that are undef
   */
  Constant valueOf(List<Allocation.Cell> cells, Constant undef) {
    List<Lane> lanes = new ArrayList<>();
    for (Place place : places(undef.type())) {
      BigInteger chosen = ((Lane.Bits) undef.lanes().get(lanes.size())).unsigned();
      BigInteger bits = BigInteger.ZERO;
      boolean poison = false;
      for (int i = 0; i < place.bytes().length; i++) {
        MemoryByte shown = cells.get(place.bytes()[i]).shown();
        poison |= shown.poison();
        boolean set =
            (shown.undef() & place.bit(i)) != 0
                ? chosen.testBit(i)
                : (shown.value() & place.bit(i)) != 0;
        bits = set ? bits.setBit(i) : bits;
        if (!place.isPointer() && shown.block() != MemoryByte.DATA) {
          space.observe(Pointers.of(0, shown.block(), 0));
        }
      }
      lanes.add(
          poison
              ? Lane.POISON
              : place.isPointer()
                  ? pointer(cells.get(place.firstByte()), bits.longValue())
                  : new Lane.Bits(bits));
    }
    return new Constant(undef.type(), lanes);
  }

  /** Returns the bits of each byte that a load of {@code type} reads. */
  int[] bitsRead(Type type) {
    int[] read = new int[(int) layout.storeSize(type)];
    for (Place place : places(type)) {
      for (int i = 0; i < place.bytes().length; i++) {
        read[place.bytes()[i]] |= place.bit(i);
      }
    }
    return read;
  }

  private Lane pointer(Allocation.Cell first, long representation) {
    long address = space.addressIn(representation);
    if (first.shown().undef() != 0) {
      return Pointers.of(0, Pointers.NO_BLOCK, address);
    }
    return first.shown().block() == MemoryByte.DATA
        ? space.fromInteger(address)
        : Pointers.of(first.tag(), first.shown().block(), address);
  }

  private List<Place> places(Type type) {
    List<Place> places = new ArrayList<>();
    for (DataLayout.Leaf leaf : layout.leaves(type)) {
      int lanes = leaf.type().laneWidths().size();
      int width = (int) layout.sizeInBits(Type.scalarOf(leaf.type()));
      int last = (int) layout.storeSize(leaf.type()) - 1;
      for (int lane = 0; lane < lanes; lane++) {
        int low = width * (layout.isBigEndian() ? lanes - 1 - lane : lane);
        int[] bytes = new int[width];
        for (int i = 0; i < width; i++) {
          int significance = (low + i) / Byte.SIZE;
          bytes[i] =
              (int) leaf.offset() + (layout.isBigEndian() ? last - significance : significance);
        }
        places.add(new Place(bytes, low % Byte.SIZE, Pointers.isPointers(leaf.type())));
      }
    }
    return places;
  }
}
