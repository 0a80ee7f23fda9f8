package io.penstock.testing.contract;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.penstock.testing.Product;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @TestFactory
  Stream<DynamicNode> createdTablesHoldEveryValue() {
    return routes()
        .map(
            ends ->
                dynamicTest(
                    ends.toString(),
                    () -> WholeTypes.throughCreatedTable(command, ends.get(0), ends.get(1))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CSV", "JSONLines", "Parquet"})
  void everyValueComesBackFromFiles(String format, @TempDir Path folder) {
    WholeTypes.throughFiles(command, product, format, folder);
  }

  private Product otherProduct() {
    return product == Product.POSTGRES ? Product.MARIADB : Product.POSTGRES;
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
  class Tables extends TablesContract {
    Tables() {
      super(command, product);
    }
  }

  @Nested
  class ForeignKeys extends ForeignKeysContract {
    ForeignKeys() {
      super(command, product);
    }
  }

  @Nested
  class Increments extends IncrementalContract {
    Increments() {
      super(command, product);
    }
  }

  @Nested
  class CreationFrom extends CreationContract {
    CreationFrom() {
      super(command, product, Product.POSTGRES);
    }
  }

  @Nested
  class CreationIn extends CreationContract {
    CreationIn() {
      super(command, otherProduct(), product == Product.POSTGRES ? otherProduct() : product);
    }
  }

  @Nested
  class Verifications extends VerificationContract {
    Verifications() {
      super(command, otherProduct(), product);
    }
  }

  @Nested
  class Runs extends RunsContract {
    Runs() {
      super(command, product);
    }
  }
}
