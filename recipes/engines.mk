# Runs the GNU parallel and Spark recipes on this machine, and compares their output with a single run's.
ENGINES = build/engines
INPUT = $(ENGINES)/sample.txt
ON_PATH = PATH="$(BIN):$$PATH"

.PHONY: engines engine-tools

engines: engine-tools $(INPUT)
	mkdir -p $(ENGINES)
	rm -rf $(ENGINES)/spark
	$(BIN)/urdu-tag --from text $(INPUT) -o $(ENGINES)/single.conllu
	$(ON_PATH) recipes/parallel.sh $(INPUT) --block 1M > $(ENGINES)/parallel.conllu
	grep -v '^# sent_id' $(ENGINES)/single.conllu > $(ENGINES)/unnamed
	grep -v '^# sent_id' $(ENGINES)/parallel.conllu | cmp - $(ENGINES)/unnamed
	test -z "$$(grep '^# sent_id' $(ENGINES)/parallel.conllu | sort | uniq -d)"
	$(ON_PATH) PYSPARK_PYTHON=$(BIN)/python spark-submit --master 'local[3]' --conf spark.log.level=WARN \
		--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 recipes/spark.py $(INPUT) $(ENGINES)/spark
	cat $(ENGINES)/spark/part-* | cmp - $(ENGINES)/single.conllu
	@echo "GNU parallel and Spark agree with a single run."

engine-tools: $(VENV)/.runtime
	command -v parallel && command -v java || { sudo=$$(test $$(id -u) = 0 || echo sudo); \
		$$sudo apt-get update && $$sudo apt-get install -y parallel default-jre-headless; }
	$(BIN)/pip install -q pyspark

$(ENGINES)/sample.txt: tests/data/news.txt
	mkdir -p $(@D)
	for copy in $$(seq 5000); do cat $<; done > $@
