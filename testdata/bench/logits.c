// Writes llama.cpp's logits to standard output, for the tokens that BenchmarkLogits lists.
//
//	logits MODEL.gguf THREADS <tokens >logits
#include <stdio.h>
#include <stdlib.h>

#include "llama.h"

enum { LONGEST = 512 };

int main(int argc, char **argv) {
	if (argc != 3) return 2;
	llama_backend_init();
	struct llama_model *model = llama_model_load_from_file(argv[1], llama_model_default_params());
	if (!model) return 1;
	struct llama_context_params settings = llama_context_default_params();
	settings.n_ctx = LONGEST;
	settings.n_threads = settings.n_threads_batch = atoi(argv[2]);
	struct llama_context *context = llama_init_from_model(model, settings);
	if (!context) return 1;
	struct llama_batch batch = llama_batch_init(LONGEST, 0, 1);
	int vocabulary = llama_vocab_n_tokens(llama_model_get_vocab(model)), wanted, n;
	while (scanf("%d", &wanted) == 1) {
		for (n = 0; n < LONGEST && getchar() == ' ' && scanf("%d", &batch.token[n]) == 1; n++) {
		}
		// Nothing follows the last token, so it is not read.
		batch.n_tokens = --n;
		for (int i = 0; i < n; i++) {
			batch.pos[i] = i;
			batch.n_seq_id[i] = 1;
			batch.seq_id[i][0] = 0;
			batch.logits[i] = i >= n - wanted;
		}
		llama_memory_clear(llama_get_memory(context), false);
		if (llama_decode(context, batch)) return 1;
		for (int i = n - wanted; i < n; i++) fwrite(llama_get_logits_ith(context, i), sizeof(float), vocabulary, stdout);
	}
	return 0;
}
