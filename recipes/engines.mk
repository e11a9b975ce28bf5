# Runs the GNU parallel and Spark recipes on this machine, and compares their output with a single run's.
ENGINES = build/engines
INPUT = $(ENGINES)/sample.txt
ON_PATH = PATH="$(BIN):$$PATH"

.PHONY: engines engine-tools

engines: engine-tools $(INPUT)
	mkdir -p $(ENGINES)
	rm -rf $(ENGINES)/spark
	$(BIN)/urdu-tag $(FLAGS) $(INPUT) > $(ENGINES)/single
	$(ON_PATH) recipes/parallel.sh $(INPUT) --block 2M -- $(FLAGS) > $(ENGINES)/parallel
	cmp $(ENGINES)/parallel $(ENGINES)/single
	$(ON_PATH) PYSPARK_PYTHON=$(BIN)/python spark-submit --master 'local[2]' --conf spark.log.level=WARN \
		--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 \
		recipes/spark.py $(INPUT) $(ENGINES)/spark $(FLAGS)
	cat $(ENGINES)/spark/part-* | cmp - $(ENGINES)/single
	$(ON_PATH) URDUTOOLS_TEST_ENGINES=1 pytest -q tests/test_spark.py tests/recipes/test_engines.py
	@echo "GNU parallel and Spark agree with a single run."

engine-tools: $(VENV)/.dev
	@command -v parallel > /dev/null && java -version 2> /dev/null || { \
		echo "This needs GNU parallel and Java 17 or later on the PATH. Debian has them as parallel and" \
			"default-jre-headless, and conda-forge as parallel and openjdk." >&2; exit 1; }
	$(BIN)/pip install -q -e '.[spark]'

$(ENGINES)/sample.txt: tests/data/news.txt
	mkdir -p $(@D)
	for copy in $$(seq 5000); do cat $<; done > $@
