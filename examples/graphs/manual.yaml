# research run --graph manual.yaml 'How do I make writes durable?'
name: manual
phases:
  pages:    {step: crawl, url: "https://sqlite.org/docs.html", max_pages: 200}
  passages: {step: passages, needs: [pages]}
  answer:   {step: answer, needs: [passages]}
  report:   {step: report, needs: [answer]}
