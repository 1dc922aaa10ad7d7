package dev.soundcheck.generators;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.region.Node;
import dev.soundcheck.region.RegionGraph;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegionGraphsTest {
  /**
   * One block has a loop or none. Of two, the first has three lists of edges that hold the second,
   * and the second any of five; and a region around one block has a loop or none.
   */
  @Test
  void smallGraphsAreAllThereOnceEach() {
    assertEquals(2, RegionGraphs.all(1).count());
    assertEquals(2 + 3 * 5 + 2, RegionGraphs.all(2).count());
    assertEquals(RegionGraphs.all(4).count(), RegionGraphs.all(4).distinct().count());
  }

  @Test
  void randomGraphsReachTheirSizeAndNest() {
    List<RegionGraph> graphs = RegionGraphs.random(12).samples(1, 200);
    assertEquals(12, graphs.stream().mapToInt(graph -> graph.nodes().size()).max().orElseThrow());
    assertTrue(
        graphs.stream()
            .flatMap(graph -> graph.nodes().stream())
            .filter(Node::isRegion)
            .anyMatch(region -> !region.parent().isEmpty()));
  }
}
