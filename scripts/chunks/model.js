// What a review with a model needs, whichever the provider.
import '../../src/llm/open-session.js';
import '../../src/providers/openai.js';
import '../../src/review/model/consult.js';
