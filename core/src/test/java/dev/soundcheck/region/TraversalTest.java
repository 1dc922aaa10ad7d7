package dev.soundcheck.region;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraversalTest {
  private static final Traversal THROUGH = Traversal.throughRegions();

  private static String names(List<Node> order) {
    return order.stream().map(Node::name).collect(Collectors.joining(" "));
  }

  private static void assertOrders(String text, String depthFirst, String postOrder) {
    RegionGraph graph = RegionGraph.parse(text);
    assertEquals(text, graph.toString());
    assertEquals(depthFirst, names(THROUGH.depthFirst(graph)));
    assertEquals(postOrder, names(THROUGH.postOrder(graph)));
    assertEquals(THROUGH.reversePostOrder(graph), WholeRegions.order(graph));
    assertEquals(List.of(), WholeRegions.splitByReversePostOrder(graph));
  }

  @Test
  void aNodeOfAnotherGraphIsRefused() {
    RegionGraph graph = RegionGraph.parse("block a");
    assertThrows(IllegalArgumentException.class, () -> graph.onward(Node.block("b")));
  }

  @Test
  void diamondOfBlocks() {
    assertOrders("block a -> b c\nblock b -> d\nblock c -> d\nblock d\n", "a b d c", "d b c a");
  }

  @Test
  void twoRegionsInARow() {
    assertOrders(
        """
        region R from a to d -> S
        block a in R -> b c
        block b in R -> d
        block c in R -> d c
        block d in R
        region S from e to f
        block e in S -> f
        block f in S
        """,
        "R a b d S e f c",
        "f e S d b c a R");
  }

  @Test
  void loopRegionOnOneArmOfAnother() {
    assertOrders(
        """
        block first -> R
        region R from a to c -> last
        block a in R -> S b
        region S in R from d to f -> c
        block d in S -> e
        block e in S -> d f
        block f in S
        block b in R -> c
        block c in R
        block last
        """,
        "first R a S d e f c last b",
        "last c f e d S b a R first");
  }

  @Test
  void regionWithoutSuccessorsIsEntered() {
    assertOrders(
        """
        block first -> R
        region R from S to S
        region S in R from a to b
        block a in S -> b
        block b in S
        """,
        "first R S a b",
        "b a S R first");
  }

  @Test
  void exitClimbsThroughEveryRegionThatItEnds() {
    assertOrders(
        """
        block first -> R
        region R from S to S -> last
        region S in R from a to T
        block a in S -> T
        region T in S from b to b
        block b in T
        block last
        """,
        "first R S a T b last",
        "last b T a S R first");
  }

  @Test
  void reversePostOrderSplitsALoopThatTriesItsBodyFirst() {
    String text =
        """
        region R from head to exit -> next
        block head in R -> body exit
        block body in R -> head
        block exit in R
        block next
        """;
    RegionGraph graph = RegionGraph.parse(text);
    assertEquals("R head exit next body", names(THROUGH.reversePostOrder(graph)));
    assertEquals("R", names(WholeRegions.splitByReversePostOrder(graph)));
    assertEquals("R head exit body next", names(WholeRegions.order(graph)));
    assertOrders(
        text.replace("body exit", "exit body"), "R head exit next body", "next exit body head R");
  }

  @Test
  void regionsNestTenThousandDeep() {
    int depth = 10_000;
    List<Node> nodes = new ArrayList<>(List.of(Node.region("r0", "r1", "r1", "last")));
    for (int i = 1; i < depth; i++) {
      nodes.add(Node.region("r" + i, "r" + (i + 1), "r" + (i + 1)).in("r" + (i - 1)));
    }
    nodes.add(Node.block("r" + depth).in("r" + (depth - 1)));
    nodes.add(Node.block("last"));
    RegionGraph graph = RegionGraph.of(nodes);
    assertEquals(nodes, THROUGH.depthFirst(graph));
    assertEquals(nodes, THROUGH.reversePostOrder(graph));
    assertEquals(nodes, WholeRegions.order(graph));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "block a -> b | there is no node called 'b'",
        "block a;block a | a is defined twice",
        "block a;block b | b cannot be reached",
        "block a;block b in a | a is not a region",
        "block a -> b;region R from b to b;block b in R | a -> b crosses the border of a region",
        "region R from a to a;block a | a is not in R",
        "region R from a to a;block a in R -> a | a is an exit, so its successors belong on R",
        "region R from a to c;block a in R -> b c;block b in R;block c in R"
            + " | b cannot reach the exit of R",
        "block a;region R in R from R to R | R cannot be reached"
      })
  void invalidGraphsAreNamed(String text, String message) {
    assertEquals(
        message,
        assertThrows(
                IllegalArgumentException.class, () -> RegionGraph.parse(text.replace(';', '\n')))
            .getMessage());
  }
}
