"""Runs a real LangChain chain in each way that one can be run, and prints what came out of it."""

import asyncio
import json
import sys

from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough
from truthlock_client import TruthLock
from truthlock_client.langchain import TruthLockGuard

given = json.load(sys.stdin)
question = "Tell me of the R5."
guard = TruthLockGuard()
model = ChatPromptTemplate([("user", "{question}")]) | FakeListChatModel(responses=[given["answer"]])
chain = model | guard
with_question = {"question": RunnablePassthrough(), "answer": model} | guard
earlier = [("system", "Be brief."), ("human", "Which chillers are there?"), AIMessage("Only the R5.")]
conversation = {"answer": given["answer"], "question": question, "history": earlier}


async def streamed():
    return [chunk async for chunk in chain.astream(question)]


results = {
    "invoke": [chain.invoke(question)],
    "ainvoke": [asyncio.run(chain.ainvoke(question))],
    "batch": chain.batch([question]),
    "stream": list(chain.stream(question)),
    "astream": asyncio.run(streamed()),
    "blocks": [guard.invoke(AIMessage([{"type": "text", "text": given["answer"]}]))],
    "with_question": list(with_question.stream(question)),
    "with_history": [TruthLockGuard(history_key="history").invoke(conversation)],
    "history_not_asked_for": [guard.invoke(conversation)],
    "down": list((model | TruthLockGuard(TruthLock(given["down"], retries=0))).stream(question)),
}
print(json.dumps(results, default=lambda output: output.model_dump()))
