package io.penstock.testing.contract;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.penstock.testing.Product;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestFactory;

/** The whole suite for one server. PostgreSQL is the other end wherever two products must meet. */
public abstract class ConnectorContract {
  private final CommandRunner command;
  private final Product product;

  protected ConnectorContract(CommandRunner command, Product product) {
    this.command = command;
    this.product = product;
  }

  @TestFactory
  Stream<DynamicNode> listedValuesArriveUnchangedOrAreDirty() {
    return routes()
        .map(
            ends ->
                DynamicContainer.dynamicContainer(
                    ends.toString(), ListedValues.tests(command, ends.get(0), ends.get(1))));
  }

  @TestFactory
  Stream<DynamicNode> randomValuesComeBackUnchangedOrAreDirty() {
    return routes()
        .map(
            ends ->
                dynamicTest(
                    ends.toString(), () -> RandomValues.check(command, ends.get(0), ends.get(1))));
  }

  private Stream<List<Product>> routes() {
    return Stream.of(
            List.of(product, product),
            List.of(product, Product.POSTGRES),
            List.of(Product.POSTGRES, product))
        .distinct();
  }

  @Nested
  class Slicing extends SlicingContract {
    Slicing() {
      super(command, product);
    }
  }

  @Nested
  class Schemas extends SchemaContract {
    Schemas() {
      super(command, product);
    }
  }

  @Nested
  class Selections extends SelectionContract {
    Selections() {
      super(command, product);
    }
  }

  @Nested
  class Modes extends ModesContract {
    Modes() {
      super(command, product);
    }
  }

  @Nested
  class DirtyRows extends DirtyRowsContract {
    DirtyRows() {
      super(command, product);
    }
  }

  @Nested
  class Runs extends RunsContract {
    Runs() {
      super(command, product);
    }
  }
}
